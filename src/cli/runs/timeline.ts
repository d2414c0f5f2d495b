import { tokensText } from "../../core/budget.ts";
import type { Trouble } from "../../core/errors.ts";
import { glimpse } from "../../core/text.ts";
import { stamp } from "../../core/time.ts";
import type { PromptMessage } from "../../model/port.ts";
import type { Beside } from "./beside.ts";
import { type Recording, runCalled, shortId } from "./ids.ts";
import { aboutOf, summaryOf, titleOf } from "./list.ts";
import { attemptsFor, dollarsOf, type Spent, spentByRun, spentOn } from "./spending.ts";
import { answerText, costText, indent, messageText, table, timeText, troubleText } from "./text.ts";

type StepRecord = Recording["steps"][number];

/** Characters of each message and result, without `--full`. */
const GLIMPSE = 200;
const MARGIN = " ".repeat(12);

const spentText = ({ tokens, micros, models }: Spent): string[] =>
  models.length > 0 ? [`${tokensText(tokens)} tokens`, ...(micros === null ? [] : [costText(micros)]), ...models] : [];

/** `samovar runs ID`. */
export async function showRun(beside: Beside, id: string, options: { full?: boolean; json?: boolean }): Promise<void> {
  const { run, family } = await runCalled(beside, id);
  const attempts = await attemptsFor(beside.db, [run.event]);
  const spent = spentByRun(attempts, run.id);
  const spentIn = ({ position }: StepRecord): Spent =>
    spentOn(attempts.filter(({ step }) => step === `${run.id}#${position}`));
  const others = family.filter((other) => other !== run);

  if (options.json) {
    const steps = run.steps.map((step) => stepJson(step, spentIn(step)));
    const related = others.map((other) => shortId(other.id));
    return beside.printJson({ ...summaryOf(run, spent), input: run.input, steps, related });
  }
  const shorten = (text: string): string => (options.full ? text : glimpse(text, GLIMPSE));
  const took = run.endedAt === null ? [] : [timeText(run.endedAt - run.startedAt)];
  const head = [
    ["Run", `${shortId(run.id)}  ${titleOf(run)}`],
    ["Full id", run.id],
    ["Started", stamp(run.startedAt, beside.settings.defaults.timeZone)],
    ["For", run.chat && `${run.person ?? "nobody"} in ${run.chat}`],
    ["About", shorten(aboutOf(run))],
    ["Status", [statusText(run), ...took, ...spentText(spent)].join(", ")],
  ];
  beside.print(table(head.filter(([, value]) => value).map((row) => row.map(String))));
  for (const step of run.steps) beside.print("", ...stepLines(run, step, spentIn(step), shorten));
  if (others.length > 0) {
    const rows = others.map((other) => [shortId(other.id), titleOf(other), other.status, glimpse(aboutOf(other), 40)]);
    beside.print("", "Other runs of the same event:", indent(table(rows), "  "));
  }
  if (!options.full) beside.print("", `samovar runs ${shortId(run.id)} --full shows whole prompts and results.`);
}

function statusText({ status, trouble, awaits }: Recording): string {
  if (trouble) return `${status} (${troubleText(trouble)})`;
  return awaits ? `${status} for ${awaits}` : status;
}

function stepLines(run: Recording, step: StepRecord, spent: Spent, shorten: (text: string) => string): string[] {
  const times = [`at ${timeText(step.startedAt - run.startedAt)}`, `took ${timeText(step.endedAt - step.startedAt)}`];
  const facts = [...(step.status === "done" ? [] : [step.status]), ...times, ...spentText(spent)];
  const field = (label: string, ...parts: (string | null)[]): string[] => {
    const text = parts.flatMap((part) => (part ? shorten(part) : [])).join("\n");
    return text ? [`    ${label.padEnd(8)}${indent(text, MARGIN).trimStart()}`] : [];
  };
  const last = step.calls.at(-1);
  const result = step.status === "failed" ? troubleText(step.output as Trouble) : valueText(step.output);
  return [
    `${String(step.position + 1).padStart(2)}. ${step.name}  (${facts.join(", ")})`,
    ...field("reason", step.reason),
    ...(isPrompt(step.input) ? field("prompt", ...step.input.map(messageText)) : field("input", valueText(step.input))),
    ...field("tools", last?.tools?.map(({ name }) => name).join(", ") ?? null),
    ...field("result", last && "completion" in last.answered ? answerText(last.answered) : result),
  ];
}

const isPrompt = (input: unknown): input is PromptMessage[] => Array.isArray(input) && Boolean(input[0]?.role);

function valueText(value: unknown): string | null {
  return value === null || typeof value === "string" ? value : JSON.stringify(value, null, 2);
}

const stepJson = (step: StepRecord, { tokens, micros, models }: Spent) => ({
  number: step.position + 1,
  name: step.name,
  status: step.status,
  reason: step.reason,
  started: new Date(step.startedAt).toISOString(),
  ms: step.endedAt - step.startedAt,
  input: step.input,
  output: step.output,
  tokens,
  usd: dollarsOf(micros),
  models,
});
