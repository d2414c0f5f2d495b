import { loadavg } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { lockOf } from "../src/store/postgres/locks.ts";
import { newDatabase, startPostgres } from "../test/support/postgres.ts";
import { openWorkers } from "../test/support/workers.ts";
import { type Figure, type Finding, median } from "./support/report.ts";

const CHATS = 100;
const MODEL_MS = 2000;

/** Answers a second with one worker and with three: on a slow model, and on one that takes no time. */
export default async function cluster(): Promise<(Figure | Finding)[]> {
  const before = loadavg()[0];
  const server = await startPostgres();
  try {
    const run = (workers: number, modelMs: number, rounds: number) =>
      measure(newDatabase(server.url), workers, modelMs, rounds);
    const slow = [await run(1, MODEL_MS, 1), await run(3, MODEL_MS, 3)];
    const instant = [await run(1, 0, 3), await run(3, 0, 3)];
    const lineOf = ({ perSecond, lockShare }) =>
      `${perSecond.toFixed(1)} a second; writing lock held ${(100 * lockShare).toFixed(0)}%, ${((1000 * lockShare) / perSecond).toFixed(1)} ms for each`;
    return [
      { name: "Load average before", found: before.toFixed(2) },
      { name: `Answers, ${MODEL_MS} ms model, one worker`, found: lineOf(slow[0]) },
      { name: `Answers, ${MODEL_MS} ms model, three workers`, found: lineOf(slow[1]) },
      { name: "Three workers against one", unit: "x", value: slow[1].perSecond / slow[0].perSecond, least: 2.5 },
      { name: "Answers, instant model, one worker", found: lineOf(instant[0]) },
      { name: "Answers, instant model, three workers", found: lineOf(instant[1]) },
      { name: "Update to model request, median, one idle worker", found: `${instant[0].delayMs.toFixed(0)} ms` },
      { name: "Messages that wake nobody, one worker", found: `${instant[0].talkPerSecond.toFixed(0)} a second` },
      { name: "Database growth for each answer", found: `${(instant[0].bytes / 1000).toFixed(0)} KB` },
    ];
  } finally {
    await server.close();
  }
}

async function measure(url: string, workers: number, modelMs: number, rounds: number) {
  const crew = await openWorkers(url, { env: { SAMOVAR_DAILY_TOKENS: "100m" } });
  const watcher = new pg.Client(url);
  const numberOf = async (sql: string) => Number((await watcher.query({ text: sql, rowMode: "array" })).rows[0][0]);
  try {
    await Promise.all([crew.start(workers), watcher.connect()]);
    const { platform, model } = crew;
    const groups = await crew.groups(CHATS, 4);
    const answers = () => groups.flatMap(({ room }) => crew.texts(room)).filter((text) => text === "OK.").length;
    const sent = () => platform.calls.filter(({ method }) => method === "sendMessage").length;

    // These also warm the code up.
    const delays = [];
    for (const { room, people } of groups.slice(0, 20)) {
      await platform.polling();
      const began = performance.now();
      await platform.say(people[0], room, "@bot are you there?");
      await crew.seen(room, "OK.");
      delays.push(model.requests.at(-1).at - began);
    }

    model.on(
      () => true,
      () => sleep(modelMs, "OK."),
    );
    const size = () => numberOf("select pg_database_size(current_database())");
    const [had, wasSent, wasSize, began] = [answers(), sent(), await size(), performance.now()];
    for (let round = 0; round < rounds; round++)
      for (const { room, people } of groups) await platform.say(people[round % 4], room, `@bot what of item ${round}?`);
    const held = [];
    const isHeld = `select count(*) from pg_locks where granted and (classid, objid) = (${lockOf("writing")})`;
    while (sent() < wasSent + rounds * CHATS) {
      if (performance.now() - began > 300_000) throw new Error(`The workers are stuck. ${crew.output().slice(-2000)}`);
      held.push(await numberOf(isHeld));
      await sleep(20);
    }
    const seconds = (performance.now() - began) / 1000;
    await crew.until(() => answers() === had + rounds * CHATS, "every answer to be the model's");
    const bytes = ((await size()) - wasSize) / (rounds * CHATS);

    const talkBegan = performance.now();
    for (let round = 0; round < 3; round++)
      for (const { room, people } of groups)
        await platform.say(people[0], room, `The crate for dock ${round} came today`);
    await platform.acknowledged();
    return {
      perSecond: (rounds * CHATS) / seconds,
      lockShare: held.filter(Boolean).length / held.length,
      delayMs: median(delays),
      talkPerSecond: (3 * CHATS * 1000) / (performance.now() - talkBegan),
      bytes,
    };
  } finally {
    await watcher.end();
    await crew.close();
  }
}
