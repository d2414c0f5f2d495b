import type { ZodType } from "zod";
import type { Reply } from "../core/reply.ts";
import type { Source } from "../core/source.ts";
import type { Evidence } from "../memory/evidence.ts";
import type { ToolOffer } from "../model/port.ts";
import type { Audience } from "../people/audience.ts";
import type { Rank } from "../people/call.ts";
import type { Scene } from "../people/voices.ts";
import type { Step } from "../runs/port.ts";
import type { Workspace } from "./workspace/workspace.ts";

/** One action that a model can ask for. The guard decides from `nature` alone whether a person must agree first. */
export interface Tool<Input = unknown> {
  /** Letters, digits, `_` and `-`; at most 64. */
  name: string;
  /** For the model. Every byte of it is paid for in each request. */
  description: string;
  input: ZodType<Input>;
  /** The JSON Schema that the model is shown, where it cannot be derived from `input`. */
  parameters?: Record<string, unknown>;
  timeoutMs: number;
  nature(input: Input): Nature;
  /** Turns what the model wrote into the exact arguments to approve, such as a chat's name into its id. */
  resolve?(input: Input, use: Use): Promise<Input>;
  run(input: Input, use: Use): Promise<Result>;
}

export interface Nature {
  /** A dangerous call waits for an admin. */
  risk: "read" | "write" | "dangerous";
  /** How far it reaches: this run's own folder and answer, the bot's lasting memory, or the world outside. */
  reach: "run" | "memory" | "outside";
  /** Running it twice does what running it once does. If not, it is never run again after a timeout or a kill. */
  idempotent: boolean;
  /** It offers Undo, and so need not ask first. */
  reversible: boolean;
  /** The rank that the asker must hold. */
  needs?: Rank;
  /** It sends nothing anywhere but to a service that the operator chose to trust with any query. */
  trusted?: boolean;
  /** The one address that it fetches. A person who typed that address has agreed already. */
  url?: string;
  /** The call in a person's words. A person who typed those has agreed already. */
  request?: string;
}

/** Of a tool that only reads or steers its own run. */
export const HARMLESS: Nature = { risk: "read", reach: "run", idempotent: true, reversible: true };

/** What a call may work with. */
export interface Use {
  step: Step;
  /** Aborts at the tool's timeout, and when the run is stopped. */
  signal: AbortSignal;
  /** The chat, and the person on whose behalf the tool acts. */
  scene: Scene;
  audience: Audience;
  workspace: Workspace;
}

export interface Result {
  /** Condensed for a model. If it is long, the guard stores it and hands over an excerpt. */
  text: string;
  /** It ran and did not succeed, as with a command's exit status. */
  failed?: boolean;
  /** It holds words that nobody in the team wrote. */
  outside?: boolean;
  /** The operator installed it as instructions, so it is not framed as data. */
  installed?: boolean;
  /** Addresses that may be fetched, word for word, without approval. */
  links?: string[];
  /** What it read from memory. */
  sources?: Source[];
  /** Those of its sources that an answer may cite. */
  evidence?: Evidence[];
  /** Tools to offer the model from now on. */
  offers?: ToolOffer[];
  /** Ends the loop, and is said in place of an answer. */
  card?: Reply;
  /** Ends the loop. It has started this run, which answers instead. */
  passedTo?: string;
}

/** A call that certainly did not take effect, with a message that tells the model why. */
export class ToolError extends Error {}

/** Infers `Input`, and then hides it so that unlike tools can share a list. */
export const tool = <Input>(spec: Tool<Input>): Tool => spec as Tool;
