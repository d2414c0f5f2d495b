import { join } from "node:path";
import type { Library } from "../agents/library.ts";
import type { Sender } from "../outbox/sender.ts";
import type { EngineDeps } from "../runs/journal/engine.ts";
import type { Engine } from "../runs/port.ts";
import { SqliteEngine } from "../runs/sqlite/engine.ts";
import type { Db } from "../store/db.ts";
import type { Peers } from "../store/peers.ts";
import { type Workspaces, workspaces } from "../tools/workspace/workspace.ts";
import { openFolder } from "./folder.ts";
import type { Settings } from "./settings.ts";

export type FootingDeps = Omit<EngineDeps, "db">;

/** What the bot stands on: a data folder that it has to itself, or a Postgres that it shares with other workers. */
export interface Footing {
  db: Db;
  runs: Engine;
  workspaces: Workspaces;
  peers?: Peers;
  /** Rejects if the bot may not go on. */
  lost?: Promise<never>;
  /** Sees to sending and to upkeep, from now until `close`. */
  begin(parts: { sender: Sender; library: Library }): Promise<void>;
  /** Waits until a duty that only one process may have is this one's. False if `signal` aborts first. */
  turnAt(duty: string, signal: AbortSignal): Promise<boolean>;
  close(): Promise<void>;
}

/** With `alone`, no other worker may run beside this one. */
export async function openFooting(settings: Settings, deps: FootingDeps, alone: boolean): Promise<Footing> {
  const { databaseUrl, home } = settings;
  if (databaseUrl) return (await import("./worker.ts")).joinWorkers(databaseUrl, settings, deps, alone);
  const { clock, log } = deps;
  const { store, unlock } = await openFolder(home, clock, log);
  const runs = new SqliteEngine({ ...deps, db: store.db });
  return {
    db: store.db,
    runs,
    workspaces: workspaces(join(home, "workspaces")),
    begin({ sender }) {
      store.outlastOutages({ clock, log, work: runs });
      return sender.begin();
    },
    turnAt: async () => true,
    async close() {
      await store.close();
      unlock();
    },
  };
}
