import type { Doubt } from "../../core/approval.ts";
import type { Attachment } from "../../core/event.ts";
import type { Reply } from "../../core/reply.ts";
import type { Source } from "../../core/source.ts";
import type { Evidence } from "../../memory/evidence.ts";
import type { PromptMessage, Tier, ToolOffer } from "../../model/port.ts";
import type { Exposure } from "../../tools/consent.ts";
import type { Outcome } from "../../tools/execute.ts";
import type { Action } from "../../tools/hooks.ts";
import type { Plan } from "./plan.ts";

/** Everything that the tool loop knows. It is plain JSON, so that one run can hand it to the next. */
export interface Task {
  /** Also names its workspace. */
  id: string;
  /** The built-in tools that it may use. It has no others. */
  grants: string[];
  /** The MCP servers are granted to the chat, unless this names a specialist. */
  specialist?: string;
  tier: Tier;
  model?: string;
  /** The cap on its first answer. Later ones are worked out from what is left. */
  answerTokens: number;
  /** What the task starts from. `images` belong to its last message. */
  opening: PromptMessage[];
  images: Attachment[];
  /** The model's calls since, and their results. */
  rounds: PromptMessage[];
  sources: Source[];
  /** What it has recalled, and so may cite. */
  evidence: Evidence[];
  exposure: Exposure;
  /** The addresses that it has read. */
  fetched: string[];
  /** MCP tools that it has asked for. */
  loaded: ToolOffer[];
  plan: Plan;
  /** How often each call has failed, by its fingerprint. */
  failures: Record<string, number>;
  /** Those of them that ran in the workspace. */
  failedHere: string[];
  /** What succeeded in the last batch, if some of that batch did not. */
  succeeded: Record<string, string>;
  /** Calls that wait for a person. The loop cannot go on until there are none. */
  pending: Pending[];
  /** What a tool wants said in place of an answer. */
  card?: Reply;
  /** The run that a tool has started to answer instead. */
  passedTo?: string;
  /** Set if it follows a skill. */
  skill?: Following;
  spent: Spent;
  /** How many calls have gone to a person. */
  asked: number;
  /** How many runs have handed it on. */
  handovers: number;
}

export interface Following {
  /** The only tools that it may use, MCP tools among them. Unset for no such limit. */
  tools?: string[];
  rubric: string[];
  /** How often the critic has sent its result back. */
  sentBack: number;
}

export interface Spent {
  steps: number;
  tokens: number;
  /** Milliseconds of work. Waiting for a person does not count. */
  time: number;
}

export interface Pending {
  callId: string;
  fingerprint: string;
  action: Action;
  doubt: Doubt;
  /** The result, if it has run and a hook holds that back. */
  held?: Outcome;
}

export const NOTHING_SPENT: Spent = { steps: 0, tokens: 0, time: 0 };

export const newTask = (
  start: Pick<
    Task,
    | "id"
    | "grants"
    | "specialist"
    | "skill"
    | "tier"
    | "model"
    | "answerTokens"
    | "opening"
    | "images"
    | "sources"
    | "evidence"
    | "exposure"
  >,
): Task => ({
  ...structuredClone(start),
  rounds: [],
  loaded: [],
  plan: [],
  failures: {},
  failedHere: [],
  succeeded: {},
  pending: [],
  handovers: 0,
  asked: 0,
  fetched: [],
  spent: { ...NOTHING_SPENT },
});

/** The name of each tool that it has called, in order. */
export const toolsCalled = ({ rounds }: Task): string[] =>
  rounds.flatMap((round) => (round.role === "assistant" && round.toolCalls?.map(({ name }) => name)) || []);
