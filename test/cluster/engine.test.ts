import { onTestFinished } from "vitest";
import { DbosEngine } from "../../src/runs/dbos/engine.ts";
import { openQueues } from "../../src/runs/dbos/queues.ts";
import { openPostgres } from "../../src/store/postgres/store.ts";
import { runEngineContract } from "../runs/contract.ts";
import { testLog } from "../support/log.ts";
import { tempPostgres } from "../support/store.ts";

// Each engine is a new worker, so every restart here is an adoption.
runEngineContract("the DBOS engine", (clock) => {
  const url = tempPostgres();
  let [store, engine] = [];
  onTestFinished(() => engine.stop(0).then(store.close));
  return {
    get db() {
      return store.db;
    },
    async newEngine() {
      await store?.close();
      const { log } = testLog();
      store = await openPostgres(url);
      const queues = await openQueues(url, log);
      engine = new DbosEngine({ store, queues, mostLanes: 16, clock, log, redact: (text) => text });
      await engine.connect();
      return engine;
    },
  };
});
