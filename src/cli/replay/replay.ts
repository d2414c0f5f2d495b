import { systemClock } from "../../core/clock.ts";
import { Failure, type Trouble, troubleOf } from "../../core/errors.ts";
import { NO_LOG } from "../../core/log.ts";
import { type AnyRequest, type Call, hasImages } from "../../model/calls.ts";
import { throughJson } from "../../runs/journal/execution.ts";
import { LASTING, type Step, type StepOptions } from "../../runs/port.ts";
import { type Departure, outputOf, rerun } from "../../runs/replay/rerun.ts";
import type { Beside } from "../runs/beside.ts";
import type { Recording } from "../runs/ids.ts";
import type { Script } from "./script.ts";
import { type Doubles, sealedBot } from "./sealed.ts";

type StepRecord = Recording["steps"][number];

/** A request of today's code, beside the one that the record has in its place. Either may be missing. */
export interface Exchange {
  was?: Call;
  now?: AnyRequest;
}

export interface Played {
  step: StepRecord;
  /** An `unchecked` step asked a model, but cannot be run again. */
  how: "recorded" | "again" | "unchecked";
  exchanges: Exchange[];
  /** It fails today before it is through, and did not then. */
  trouble?: Trouble;
}

export interface Replayed {
  run: Recording;
  steps: Played[];
  departure?: Departure | { at: "workflow"; now?: string };
}

/**
 * Takes today's code through a script's first run and all that it starts, in the order in which they start. Every
 * request to a model is captured, and gets its recorded answer.
 */
export async function replay(beside: Beside, script: Script, skill?: Doubles["skill"]): Promise<Replayed[]> {
  const replayed: Replayed[] = [];
  const started: { id: string; name: string; input: unknown }[] = [];
  let now = script.first.startedAt;
  /** Steps go one at a time, so a request belongs to this one. */
  let current: Played | undefined;

  async function answer<T>(_step: Step, request: AnyRequest): Promise<T> {
    const was = current?.step.calls[current.exchanges.length];
    current?.exchanges.push({ was, now: request });
    const answered = structuredClone(was?.answered) ?? { trouble: { kind: "outdated" } };
    if ("trouble" in answered) throw new Failure(answered.trouble);
    return ("completion" in answered ? answered.completion : answered.value) as T;
  }

  async function play<T>(
    played: Played,
    run: Recording,
    work: (step: Step) => Promise<T>,
    { onReplay }: StepOptions<T>,
  ): Promise<T> {
    const { step, exchanges } = played;
    current = played;
    now = step.startedAt;
    if (typeof onReplay === "function") return onReplay(outputOf(step));
    const asked = step.calls.length > 0;
    if (onReplay === "skip" ? asked : step.calls.some(hasImages) || (!asked && step.tokens > 0))
      played.how = "unchecked";
    // A step that failed before it reached a model, as at a budget's limit, has nothing to be held to.
    const isWanted = onReplay === "redo" ? asked || step.status === "done" : asked;
    if (!isWanted || played.how === "unchecked") return outputOf(step);

    played.how = "again";
    const [result] = await Promise.allSettled([(async () => work(stepOf(run, step)))()]);
    const unasked = step.calls.slice(exchanges.length);
    exchanges.push(...unasked.map((was) => ({ was })));
    // What a step does with its answers works on memory, which a replay lacks.
    const matters = onReplay === "redo" || unasked.length > 0;
    if (matters && result.status === "rejected" && step.status === "done") played.trouble = troubleOf(result.reason);
    return onReplay === "redo" && result.status === "fulfilled" ? throughJson(result.value) : outputOf(step);
  }

  async function follow(id: string, name: string, input: unknown): Promise<void> {
    const run = [script.first, ...script.others].find((one) => one.id === id);
    if (!run) return;
    const entry: Replayed = { run, steps: [] };
    replayed.push(entry);
    const workflow = bot.workflows[name];
    if (!workflow || name !== run.name) entry.departure = { at: "workflow", now: workflow && name };
    else
      entry.departure = await rerun(workflow, run, throughJson(input), {
        child: follow,
        play(step, work, options) {
          const played: Played = { step, how: "recorded", exchanges: [] };
          entry.steps.push(played);
          return play(played, run, work, options);
        },
      });
  }

  const bot = await sealedBot(beside, script, {
    skill,
    chat: answer,
    structured: answer,
    clock: { ...systemClock, now: () => now },
    async start(name, input, { id }) {
      if (!LASTING.includes(name)) started.push({ id, name, input });
    },
  });
  try {
    started.push(script.first);
    for (const { id, name, input } of started) await follow(id, name, input);
    return replayed;
  } finally {
    await bot.close();
  }
}

function stepOf({ id, name, origin }: Recording, { position, notes }: StepRecord): Step {
  const unread = structuredClone(notes);
  return {
    key: `${id}#${position}`,
    run: { id, name },
    origin,
    signal: new AbortController().signal,
    log: NO_LOG,
    trace() {},
    async note<T>(wanted: string, read: () => Promise<T>): Promise<T> {
      const at = unread.findIndex((note) => note.name === wanted);
      return at < 0 ? read() : (unread.splice(at, 1)[0]?.value as T);
    },
  };
}
