import { eq } from "drizzle-orm";
import { SetupError } from "../../core/errors.ts";
import type { Source } from "../../core/source.ts";
import { answerId } from "../../memory/history.ts";
import { recordSources } from "../../memory/sources.ts";
import type { Db } from "../../store/db.ts";
import { newId } from "../../store/id.ts";
import { evals } from "../../store/schema/operating.ts";
import { runs } from "../../store/schema/runs.ts";
import { replay } from "../replay/replay.ts";
import { type Script, scriptOf } from "../replay/script.ts";
import type { Beside } from "../runs/beside.ts";
import { plain, shortId } from "../runs/ids.ts";
import { type Assertion, assertionText, holds, isJudged, patternOf } from "./assertions.ts";
import { casesCalled, type EvalCase } from "./cases.ts";
import { type Outcome, outcomeOf } from "./outcome.ts";

const FLAGS = ["contains", "lacks", "matches", "calls", "judge"] as const;
export type Wanted = { name?: string } & Partial<Record<(typeof FLAGS)[number], string[]>>;

/** A model may do without these and be none the worse. */
const INCIDENTAL = ["plan", "more_tools"];
const SUBCOMMANDS = ["add", "list", "remove"];

/** `samovar eval add`. It asks no model. */
export async function addCase(beside: Beside, id: string, wanted: Wanted): Promise<void> {
  const given = assertionsIn(wanted);
  const whole = await scriptOf(beside, id);
  const { first } = whole;
  const name =
    wanted.name?.replaceAll(/\s+/g, " ").trim() ?? `${first.origin.skill ?? first.name}-${shortId(first.id)}`;
  if (!plain(name) || SUBCOMMANDS.includes(plain(name)))
    throw new SetupError(`A case cannot be called "${name}". Give it another --name.`);

  const replayed = await replay(beside, whole);
  const heard = replayed.flatMap(({ steps }) =>
    steps.flatMap(({ step, exchanges }) => exchanges.flatMap(({ was }) => (was ? { step: step.name, ...was } : []))),
  );
  if (heard.length === 0)
    throw new SetupError(
      `Run ${shortId(first.id)} has no request to a model that can be made again, so there is nothing to evaluate. Choose one that has used tokens and was shown no image.`,
    );
  const recorded = outcomeOf(replayed, heard);
  const assertions = given.length > 0 ? given : defaultsFor(recorded);
  if (assertions.length === 0)
    throw new SetupError(
      `Run ${shortId(first.id)} gave no answer to go by. Say what to expect, as with --contains or --judge.`,
    );

  const script = { ...whole, others: replayed.slice(1).map(({ run }) => run) };
  await beside.db.atomically((tx) => keep(tx, { id: newId(), name, script, assertions }, beside.clock.now()));
  const line = (one: Assertion): string =>
    `  ${assertionText(one)}${isJudged(one) ? " (a model judges this)" : holds(one, recorded) ? "" : " (the recorded run fails this)"}`;
  beside.print(`Added the case ${name}, which asserts:`, ...assertions.map(line), "samovar eval runs it.");
}

function assertionsIn(wanted: Wanted): Assertion[] {
  const assertions = FLAGS.flatMap((kind) => (wanted[kind] ?? []).map((value) => ({ kind, value })));
  for (const { kind, value } of assertions) {
    if (kind === "matches") patternOf(value);
  }
  return assertions;
}

const defaultsFor = ({ text, tools }: Outcome): Assertion[] => [
  ...[...new Set(tools)].flatMap((value): Assertion[] =>
    INCIDENTAL.includes(value) ? [] : [{ kind: "calls", value }],
  ),
  ...(text ? [{ kind: "agrees", value: text } as const] : []),
];

async function keep(tx: Db, { id, name, ...content }: EvalCase, now: number): Promise<void> {
  const { first, chat } = content.script;
  if ((await casesCalled({ db: tx })).some((other) => plain(other.name) === plain(name)))
    throw new SetupError(`There is a case called ${name} already. Give this one another --name, or remove that one.`);
  if (!(await tx.select({ id: runs.id }).from(runs).where(eq(runs.id, first.id)).get()))
    throw new SetupError(`Run ${shortId(first.id)} has just been forgotten, and cannot be kept.`);
  const scope = chat?.id ?? first.chat;
  // It is as old as its words, which is what a chat's /retention goes by.
  await tx.insert(evals).values({ id, scope, name, content, time: first.startedAt });
  await recordSources(tx, id, sourcesOf(content.script, scope), now);
}

/** Whatever would take the run's trace with it, if it were forgotten. */
function sourcesOf({ first, others }: Script, scope: string): Source[] {
  const seen = [first, ...others].flatMap(({ steps }) => steps.flatMap((step) => step.sources ?? []));
  const all = [{ id: first.event, scope }, { id: answerId(first.event), scope }, ...seen];
  return [...new Map(all.map((source) => [`${source.scope} ${source.id}`, source])).values()];
}
