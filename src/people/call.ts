import type { ZodType } from "zod";
import type { Attachment } from "../core/event.ts";
import type { ChatId, PersonId, Place, PostId } from "../core/ids.ts";
import type { Origin } from "../core/origin.ts";
import type { Reply } from "../core/reply.ts";
import type { Source } from "../core/source.ts";
import type { Words } from "../core/words/index.ts";
import type { Db } from "../store/db.ts";
import type { Audience } from "./audience.ts";
import { isAdmin, isOwner, type PersonRow } from "./directory.ts";
import type { Scene } from "./voices.ts";

/** A transaction, and the means to speak from inside it to any chat, in that chat's language. */
export interface Desk {
  tx: Db;
  now: number;
  /** Says nothing if `key` has been said. `person` is whom it concerns, whose language a group may then get. */
  tell(key: string, to: Place & { person?: PersonId }, say: (words: Words) => Reply): Promise<void>;
  /** Changes what was told under `key`. */
  retell(key: string, chat: ChatId, say: (words: Words) => Reply, person?: PersonId): Promise<void>;
}

/** One command or click. Its writes and its answer commit together, exactly once. */
export interface Call extends Desk, Scene {
  origin: Origin;
  /** The thread that it was said in, or "" for the main line. */
  thread: string;
  /** The message that it replies to. */
  quoted?: PostId;
  /** The id of what the bot had asked for these words about. */
  subject?: string;
  attachments?: Attachment[];
  /** Whoever will read the answer. */
  audience: Audience;
  /** Of the answer, or of the clicked card, in the outbox. */
  key: string;
  /** A model chose these words, and no person typed them. */
  byModel?: boolean;
}

export type Rank = "admin" | "owner";

export const holds = (person: PersonRow, rank: Rank | undefined): boolean =>
  rank === undefined || (rank === "owner" ? isOwner(person) : isAdmin(person));

export interface Answer extends Reply {
  /** What it shows from memory. */
  sources?: (Source & { outside?: boolean })[];
  /** Commands that would put things back as they were. */
  undo?: string[];
  /** It is not posted, since what the command has set going speaks next. */
  unsaid?: boolean;
}

export interface Command {
  name: keyof Words["commands"];
  needs?: Rank;
  /** Arguments (folded) that cannot be read as talk, and so make it a command without its slash. None by default. */
  bare?: RegExp;
  /** Whether the answer goes to the caller's private chat. */
  personal?(args: string): boolean;
  /** What becomes of its arguments before they are stored with its run. */
  screen?(args: string): string;
  /** Does not wait behind the thread's turns. */
  urgent?: boolean;
  /** Its arguments, as the model is told of them. A command without this can only be typed by a person. */
  usage?: string;
  /** What it would change. A reversible change must answer with `undo`. An object is a change that takes a rank. */
  changes?(args: string): false | "reversibly" | "forGood" | { needs: Rank };
  run(call: Call, args: string): Promise<Answer>;
}

/** A click, and the message that was clicked on. */
export type Press = Call & { card: Reply };

export interface Pressed {
  /** What the clicked message now says. A button that it no longer has cannot be clicked again. */
  card?: Answer;
  /** Plain text, for the clicker alone. */
  notice?: string;
}

export interface Action {
  name: string;
  needs?: Rank;
  press(call: Press, value: unknown): Promise<Pressed>;
}

/** A click handler, together with the way to make buttons that reach it. */
export function action<Value>(spec: {
  name: string;
  needs?: Rank;
  value: ZodType<Value>;
  press(call: Press, value: Value): Promise<Pressed>;
}): Action & { button(label: string, value: Value): { label: string; action: string; value: Value } } {
  return {
    ...spec,
    press: (call, value) => spec.press(call, spec.value.parse(value)),
    button: (label, value) => ({ label, action: spec.name, value }),
  };
}
