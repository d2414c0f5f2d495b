import { eq } from "drizzle-orm";
import { z } from "zod";
import type { Rule } from "../../agents/rule-file.ts";
import type { Services } from "../../agents/services.ts";
import { findSkill } from "../../agents/skills/finding.ts";
import type { Happening } from "../../core/happening.ts";
import { md, paragraphs, quoted } from "../../core/markdown/write.ts";
import { glimpse } from "../../core/text.ts";
import { deskAt } from "../../outbox/desk.ts";
import { audienceOf, holdsAll } from "../../people/audience.ts";
import { findChat, findPerson } from "../../people/directory.ts";
import { groupsCalled, peopleCalled } from "../../people/lookup.ts";
import { presentId } from "../../people/moving.ts";
import type { Step, Workflow } from "../../runs/port.ts";
import type { Db } from "../../store/db.ts";
import { reportHappening } from "../../store/happenings.ts";
import { sources } from "../../store/schema/memory.ts";
import { exactly } from "../../tools/approvals/card.ts";
import type { ToolHook } from "../../tools/hooks.ts";
import type { SessionStartHook } from "../hooks.ts";
import { launch, sceneFor } from "../launch.ts";
import { rulesFor } from "./firing.ts";

/** Does what a rule says, in the chat where it matched. */
export const ruleRun =
  (services: Services): Workflow<{ name: string; what: Happening }> =>
  (run, { name, what }) =>
    run.step("act", async (step) => {
      const { db, library } = services;
      const rule = library.rules.find((one) => one.name === name);
      step.trace({ sources: what.sources, reason: `the rule ${name} matched a ${what.kind}` });
      if (rule?.do === "notify") return notify(services, step, rule, what);
      // A fact may be drawn from talk long after its speaker has gone.
      const scene = await sceneFor(services, step);
      const skill = await findSkill(library, db, () => audienceOf(services, scene.chat), rule?.skill ?? "");
      if (!rule || !skill) return step.log.warn({ rule: name }, "A rule, or its skill, is no longer there");
      await launch(services, db, skill, rule.body, scene, run.origin, what.sources, what);
    });

/** The one group or person that a rule's `to` names. */
export async function addressee(db: Db, name: string): Promise<{ id: string } | undefined> {
  const id = await presentId(db, name);
  const named = [...(await groupsCalled(db, id)), ...(await peopleCalled(db, id))];
  return named.length === 1 ? named[0] : undefined;
}

/** Even the bare news that a rule matched goes only to those who may hear what it matched. */
async function notify(services: Services, step: Step, rule: Rule, what: Happening): Promise<void> {
  const { db } = services;
  const { origin } = step;
  const to = rule.to ? await addressee(db, rule.to) : { id: origin.chat };
  if (!to) return step.log.warn({ rule: rule.name }, "A rule's `to` names nobody, or several. Use an id");
  const chat = (await findChat(db, to.id)) ?? { id: to.id, type: "private", kind: "guest", status: "enabled" };
  const drawnOn = await db.select({ scope: sources.scope }).from(sources).where(eq(sources.item, origin.event));
  const mayHear =
    chat.status === "enabled" &&
    (await findPerson(db, to.id))?.role !== "blocked" &&
    (await holdsAll(db, await audienceOf(services, chat), [origin.chat, ...drawnOn.map(({ scope }) => scope)]));
  if (!mayHear) return step.trace({ reason: `${to.id} may not hear it` });

  const here = to.id === origin.chat;
  const from = await findChat(db, origin.chat);
  const who = await findPerson(db, what.person);
  await deskAt(services, db, origin.event).tell(step.key, here ? origin : { chat: to.id }, (words) =>
    paragraphs(
      rule.body ? { markdown: rule.body } : words.rules.matched(rule.name),
      !(here && what.post) &&
        quoted(md`${who?.name ?? ""}${here ? "" : md`, ${from?.title ?? ""}`}: ${glimpse(what.text, 500)}`),
    ),
  );
}

/** Rules that add to the prompt of a turn whose message they match. */
export const contextRules =
  (services: Services): SessionStartHook =>
  async ({ scene: { chat }, question }) => {
    const rules = await rulesFor(services, services.db, { kind: "message", chat: chat.id, text: question });
    const items = rules
      .filter((rule) => rule.do === "context")
      .map(({ name, body }) => ({ text: body, rule: body, source: { id: `rule ${name}`, scope: chat.id } }));
    return { title: "From the team's rules", items };
  };

const pathIn = (input: unknown): string | undefined => z.object({ path: z.string() }).safeParse(input).data?.path;

/** Rules that block a call or put it to a person, and the news of each file that is written. */
export const toolRules = (services: Services): ToolHook => ({
  name: "rules",
  async before({ tool, input }, { scene: { chat } }) {
    const rules = await rulesFor(services, services.db, {
      kind: "tool",
      chat: chat.id,
      text: `${tool} ${exactly(input)}`,
      path: pathIn(input),
    });
    const rule = rules.find((one) => one.do === "block") ?? rules[0];
    const why = rule && (rule.body || `the rule ${rule.name}`).replace(/\.$/, "");
    return why === undefined ? undefined : rule?.do === "block" ? { block: why } : { ask: why };
  },
  async after({ tool, input }, { failed }, { step, workspace }) {
    const path = tool === "write_file" && !failed ? pathIn(input) : undefined;
    const { chat, thread, person = "", event } = step.origin;
    if (path)
      await reportHappening(
        services.db,
        {
          kind: "file",
          chat,
          thread,
          person,
          cause: event,
          text: path,
          path,
          workspace: workspace.id,
          sources: [{ id: event, scope: chat }],
        },
        step.key,
      );
    return undefined;
  },
});
