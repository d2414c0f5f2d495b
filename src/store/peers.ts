import type { Db } from "./db.ts";

/** A run was cancelled; a chat has a reply to send; a library file was saved; a workspace was removed. */
export type Topic = "cancelled" | "reply" | "library" | "workspace";

/** The workers that share a Postgres. A bot on SQLite has none. */
export interface Peers {
  /** This worker's number, which no other has ever had. */
  readonly self: number;
  /** The numbers of those that are alive, this one included. */
  alive(): Promise<number[]>;
  /** Takes a duty unless another worker has it. It is this worker's until it ends. */
  claim(duty: string): Promise<boolean>;
  /** Does `work` while no other worker does any of that name. */
  inTurn(name: string, work: () => Promise<void>): Promise<void>;
  /** Does `work` if that worker is dead, and no other is at its remains. */
  ifDead(worker: number, work: () => Promise<void>): Promise<void>;
  /** Reaches every worker that is alive, this one included, once `db` has committed. `about` is an id. */
  tell(topic: Topic, about: string, db?: Db): Promise<void>;
  hear(topic: Topic, listener: (about: string) => void): void;
}
