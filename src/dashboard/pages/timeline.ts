import { and, asc, eq, inArray, max } from "drizzle-orm";
import { html } from "hono/html";
import { stringify } from "yaml";
import { z } from "zod";
import { chunked, idsOf } from "../../core/lists.ts";
import { glimpse } from "../../core/text.ts";
import { answerId } from "../../memory/history.ts";
import { spent } from "../../model/spending.ts";
import { holdsAll } from "../../people/audience.ts";
import type { StepRow } from "../../runs/journal/journal.ts";
import { sources } from "../../store/schema/memory.ts";
import { modelCalls } from "../../store/schema/model.ts";
import { runs, steps } from "../../store/schema/runs.ts";
import type { Html } from "../html.ts";
import { byline, costText, empty, folded, lengthText, prose, section } from "../html.ts";
import type { Shown, View } from "../view.ts";
import { headOf, RUN_HEAD, runsSeenBy, TONES } from "./run-head.ts";

const Prompt = z.array(z.object({ role: z.string(), text: z.string(), toolCalls: z.unknown().optional() })).min(1);
const ToolUse = z.object({ tool: z.string(), input: z.unknown() });

/** Every run that one event caused. One run hands its work to the next, so their words are shown or withheld together. */
export async function timelinePage(view: View, event: string): Promise<Shown | undefined> {
  const { tx, audience, say } = view;
  const all = await tx
    .select(RUN_HEAD)
    .from(runs)
    .where(and(eq(runs.event, event), await runsSeenBy(view)))
    .orderBy(asc(runs.order));
  if (!all[0]) return undefined;
  const taken = await tx
    .select()
    .from(steps)
    .where(inArray(steps.run, idsOf(all)))
    .orderBy(asc(steps.position));
  const traced = taken.flatMap((step) => step.sources ?? []);
  const scopes = [...all.map(({ chat }) => chat), ...traced.map(({ scope }) => scope)];
  for (const ids of chunked([...new Set([event, answerId(event), ...traced.map(({ id }) => id)])], 500))
    scopes.push(
      ...(await tx.selectDistinct({ scope: sources.scope }).from(sources).where(inArray(sources.item, ids))).map(
        ({ scope }) => scope,
      ),
    );
  const isHeard = await holdsAll(tx, audience, scopes);
  const costs = await tx
    .select({ step: modelCalls.step, model: max(modelCalls.model), ...spent })
    .from(modelCalls)
    .where(eq(modelCalls.event, event))
    .groupBy(modelCalls.step);

  const sections = [];
  for (const run of all) {
    const { name, facts } = await headOf(view, run);
    const own = taken.filter((step) => step.run === run.id);
    const span = Math.max(1, ...own.map(({ endedAt }) => endedAt - run.startedAt));
    const listed = own.map((step) => {
      const cost = costs.find((one) => one.step === `${run.id}#${step.position}`);
      const from = step.startedAt - run.startedAt;
      const length = step.endedAt - step.startedAt;
      return html`<li class="${TONES[step.status]}"><b>${step.name.replace(/^wait for .*\/\d+$/, "wait for a branch")}</b>
<svg class="span" viewBox="0 0 100 1" preserveAspectRatio="none" aria-hidden="true"><rect x="${Math.min(99.5, (100 * from) / span)}" width="${Math.max(0.5, (100 * length) / span)}" height="1"/></svg>
${byline(lengthText(length), cost?.model, cost && costText(cost, view), isHeard && step.reason)}${isHeard && exchangeOf(view, step)}</li>`;
    });
    sections.push(
      section(
        name,
        byline(...facts),
        isHeard && run.trouble && prose(view.words.trouble(run.trouble)),
        html`<ol class="timeline">${listed}</ol>`,
      ),
    );
  }
  const { name, asked } = await headOf(view, all[0]);
  return { title: asked ? glimpse(asked, 120) : name, body: html`${!isHeard && empty(say.withheld)}${sections}` };
}

/** Only what went to a model or a tool, and came back. Those are the steps that name their sources. */
function exchangeOf({ say }: View, { input, output }: StepRow): Html | undefined {
  const asYaml = (value: unknown): Html => html`<pre>${stringify(value, { lineWidth: 0 })}</pre>`;
  const prompt = Prompt.safeParse(input).data;
  const use = ToolUse.safeParse(input).data;
  if (!prompt && !use) return undefined;
  const shown = prompt?.map(
    ({ role, text, toolCalls }) => html`<h4>${role}</h4><pre>${text}</pre>${toolCalls ? asYaml(toolCalls) : ""}`,
  );
  const result = z.object({ text: z.string().min(1) }).safeParse(output).data?.text;
  return html`${use ? folded(use.tool, asYaml(use.input)) : folded(say.prompt, shown)}${output !== null && folded(say.result, result ? html`<pre>${result}</pre>` : asYaml(output))}`;
}
