import { onTestFinished } from "vitest";
import { SqliteEngine } from "../../src/runs/sqlite/engine.ts";
import { testLog } from "../support/log.ts";
import { tempDb } from "../support/store.ts";
import { runEngineContract } from "./contract.ts";

runEngineContract("the SQLite engine", (clock) => {
  const db = tempDb();
  function newEngine() {
    const engine = new SqliteEngine({ db, clock, log: testLog().log, redact: (text) => text });
    onTestFinished(() => engine.stop(0));
    return engine;
  }
  return { db, newEngine };
});
