import { NO_LOG } from "../../src/core/log.ts";
import { openQueues } from "../../src/runs/dbos/queues.ts";
import { openPostgres } from "../../src/store/postgres/store.ts";
import { newDatabase, psql, startPostgres } from "../support/postgres.ts";

/** One server for the tests that do not stop it. Each has a database of its own there. */
export default async function setup() {
  const server = await startPostgres({ fsync: "off", full_page_writes: "off" });
  process.env.SAMOVAR_TEST_POSTGRES = server.url;

  // Copying a database that is set up saves each test two seconds.
  const url = newDatabase(server.url);
  await (await openPostgres(url)).close();
  const queues = await openQueues(url, NO_LOG);
  await queues.serve(0, 16, async () => {});
  await queues.close(0);
  queues.disconnect();
  psql(server.url, "select pg_terminate_backend(pid, 5000) from pg_stat_activity where usename = 'bot'");
  psql(server.url, `ALTER DATABASE ${new URL(url).pathname.slice(1)} RENAME TO ready`);
  return server.close;
}
