import type { ChatId, PostId } from "./ids.ts";
import type { TextFile } from "./reply.ts";

/** Work that another agent has asked for, as its runs now stand. */
export interface Task {
  id: PostId;
  thread: string;
  /** `asking` waits for the agent, and `held` for a person's approval. A `declined` task was never begun. */
  state: "queued" | "working" | "asking" | "held" | "done" | "failed" | "declined" | "cancelled";
  /** When it last changed. */
  time: number;
  /** Markdown: its progress, its question, or how it ended. */
  status: string;
  /** Empty until it has ended. Failed work may have results too. */
  results: TextFile[];
}

export interface Tasks {
  /** Undefined also where the chat may no longer hear what the task drew on. */
  find(chat: ChatId, id: PostId): Promise<Task | undefined>;
  /** The newest first. */
  ids(chat: ChatId): Promise<PostId[]>;
}

export const hasEnded = ({ state }: Task): boolean => ["done", "failed", "declined", "cancelled"].includes(state);
