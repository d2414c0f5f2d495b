// All that Samovar asks of DBOS. One of its workflows is a leg: a run's way from where it stands to its end or its next
// wait. A leg holds only the run's id, so people's words stay in the journal, where forgetting and retention find them.
import { DBOS, DBOSClient, type DLogger, type GetWorkflowsInput } from "@dbos-inc/dbos-sdk";
import type pg from "pg";
import { messageOf } from "../../core/errors.ts";
import type { Log } from "../../core/log.ts";
import { newId } from "../../store/id.ts";
import { poolOf, SCHEMA } from "../../store/postgres/connection.ts";

const APPLICATION = "samovar";
/** DBOS gives a leg only to its own version. Whether a run still fits the code is for the journal to say. */
const VERSION = "legs-1";
const LEG = "leg";
/** Both let one leg of a partition run at a time. That is the lane in the first, and the run itself in the second. */
const [LANES, OTHERS] = ["lanes", "others"];
/** DBOS's default of a second would add half of that to every answer. */
const POLL_MS = 50;
const CONNECTIONS = 4;
const MOST_CLEARED = 5000;

export interface Leg {
  id: string;
  run: string;
  queue: string;
  /** Who has taken it. */
  worker: number;
}

export interface Queues {
  /** The leg exists only if the transaction on `client` commits. */
  enqueue(client: pg.Client, run: { id: string; lane: string | null }): Promise<void>;
  /** Passes runs to `advance` until `close`, at most `mostLanes` of those in lanes at once. A leg ends when that settles. */
  serve(worker: number, mostLanes: number, advance: (run: string) => Promise<void>): Promise<void>;
  /** Those that are queued or taken. */
  unfinished(): Promise<Leg[]>;
  /** Those that a worker has taken and not ended. */
  taken(): Promise<Leg[]>;
  /** Puts legs back at the head of their partitions. */
  requeue(legs: Leg[]): Promise<void>;
  clearEnded(): Promise<void>;
  /** Takes no more legs, and leaves those that have not ended in `graceMs` to be adopted. */
  close(graceMs: number): Promise<void>;
  /** Ends the connections. `enqueue` needs none of them. */
  disconnect(): void;
}

export async function openQueues(url: string, log: Log): Promise<Queues> {
  const pass = (level: "debug" | "warn") => (entry: unknown) => log[level]({ dbos: messageOf(entry) }, "DBOS reports");
  const logger: DLogger = { debug() {}, info: pass("debug"), warn: pass("warn"), error: pass("warn") };
  const pool = poolOf(url, { max: CONNECTIONS, idle_in_transaction_session_timeout: 30_000 });
  const database = {
    systemDatabaseUrl: url,
    systemDatabasePool: pool,
    systemDatabaseSchemaName: `${SCHEMA}_dbos`,
    logger,
  };
  const client = await DBOSClient.create({ ...database, applicationName: APPLICATION });

  const legs = async (which: GetWorkflowsInput): Promise<Leg[]> =>
    (await client.listWorkflows({ ...which, loadInput: false, loadOutput: false })).map((leg) => ({
      id: leg.workflowID,
      run: leg.workflowID.slice(leg.workflowID.indexOf(" ") + 1),
      queue: leg.queueName ?? OTHERS,
      worker: Number(leg.executorId),
    }));

  return {
    async enqueue(on, { id, lane }) {
      // By itself DBOS orders a partition by when each transaction began, which is not always the order of commits.
      const priority: number | undefined = lane
        ? (await on.query("SELECT nextval('lane_order')")).rows[0].nextval
        : undefined;
      const leg = { workflowName: LEG, workflowID: `${newId()} ${id}`, appVersion: VERSION, priority };
      await client.enqueueInTransaction(
        on,
        { ...leg, queueName: lane ? LANES : OTHERS, queuePartitionKey: lane ?? id },
        id,
      );
    },
    async serve(worker, mostLanes, advance) {
      DBOS.registerWorkflow(advance, { name: LEG });
      DBOS.setConfig({
        ...database,
        name: APPLICATION,
        applicationVersion: VERSION,
        executorID: String(worker),
        // That is for DBOS's own signals and streams, and would hold a connection.
        useListenNotify: false,
      });
      await DBOS.launch();
      const queue = { partitionConcurrency: 1, minPollingIntervalMs: POLL_MS, onConflict: "always_update" } as const;
      await DBOS.registerQueue(LANES, { ...queue, workerConcurrency: mostLanes });
      await DBOS.registerQueue(OTHERS, queue);
    },
    unfinished: () => legs({ status: ["ENQUEUED", "PENDING"] }),
    taken: () => legs({ status: "PENDING" }),
    async requeue(some) {
      for (const queueName of new Set(some.map(({ queue }) => queue))) {
        const ids = some.filter(({ queue }) => queue === queueName).map(({ id }) => id);
        await client.resumeWorkflows(ids, { queueName });
      }
    },
    async clearEnded() {
      const ended = await legs({ status: ["SUCCESS", "ERROR"], limit: MOST_CLEARED });
      if (ended.length > 0) await client.deleteWorkflows(ended.map(({ id }) => id));
    },
    close: (graceMs) => DBOS.shutdown({ workflowCompletionTimeoutMS: graceMs, deregister: true }),
    disconnect: () => void (pool.ending || pool.end()),
  };
}
