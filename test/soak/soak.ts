import { setMaxListeners } from "node:events";
import { cpSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFailed } from "vitest";
import { type Evidence, judge, untried } from "./checks.ts";
import { killer } from "./killer.ts";
import type { Office } from "./office.ts";
import { newRecord, type SoakRecord } from "./record.ts";
import { report } from "./report.ts";
import { setStage } from "./stage.ts";
import { moveIn, work } from "./workload.ts";

/** How many more kills a run may take to try what it has not yet tried. */
const MOST_EXTRA_KILLS = 60;
/** After the storm, work that has not moved for this long is lost. */
const PATIENCE = 60_000;
const BUSY = "select id from runs where status = 'active' union all select id from replies where status = 'pending'";

/** Drives mixed work through at least so many kills, prints the figures, and fails if a promise was broken. */
export async function soak(seed: number, kills: number) {
  onTestFailed(() => console.error(`To try it again: SEED=${seed} KILLS=${kills} npm run soak`));
  const began = Date.now();
  const record = newRecord(seed);
  const { site, offices, start } = await setStage(record);
  async function settle() {
    await Promise.all(offices.map(({ platform }) => platform.acknowledged()));
    while (site.query(BUSY).length > 0) await sleep(50);
  }

  const first = start();
  await first.prints("Samovar is ready");
  await Promise.all(offices.map((office) => moveIn(office, settle)));
  await first.kill("SIGTERM");

  record.storm = true;
  const calm = new AbortController();
  setMaxListeners(0, calm.signal);
  const stories = Promise.all(offices.map((office) => work(record, office, calm.signal)));
  const liveAndDie = killer(record, site, start);
  for (let done = 0; done < kills || (done < kills + MOST_EXTRA_KILLS && !untried(record).next().done); done++) {
    await liveAndDie();
  }
  record.storm = false;
  calm.abort();

  const last = start();
  await last.prints("Samovar is ready");
  await whileItMoves(record, stories.then(settle));
  await last.kill("SIGTERM");

  const evidence = gather(record, site, offices);
  const verdicts = judge(evidence);
  console.log(report(evidence, verdicts, Math.round((Date.now() - began) / 1000)));
  const broken = Object.entries(verdicts).flatMap(([check, [first]]) => (first ? `${check}: ${first}` : []));
  if (broken.length > 0) console.log(`The data folder, the log and the posts are kept in ${keep(evidence, site.home)}`);
  expect(broken, `the checks that failed with seed ${seed}`).toEqual([]);
}

async function whileItMoves(record: SoakRecord, end: Promise<void>) {
  const progress = () => record.calls.length + record.sends.length;
  for (let before = -1; progress() > before; ) {
    before = progress();
    if (await Promise.race([end.then(() => true), sleep(PATIENCE, false, { ref: false })])) return;
  }
}

function gather(record: SoakRecord, site, offices: Office[]): Evidence {
  const posts = offices.flatMap(({ platform, rooms }) => rooms.flatMap((room) => platform.posts(room)));
  const recorded = new Set(site.query("select post from posts").map(({ post }) => post));
  const strays = posts.filter(({ id, file }, at) =>
    file
      ? posts.slice(at + 1).some((later) => later.file?.text === file.text && file.text !== "TBD")
      : !recorded.has(id),
  );
  const violations = offices.flatMap(({ platform }) => platform.violations);
  return { ...record, posts, strays, violations, query: site.query, log: site.output() };
}

function keep({ log, posts, calls }: Evidence, home: string) {
  const folder = mkdtempSync(join(tmpdir(), "samovar-soak-"));
  cpSync(home, join(folder, "data"), { recursive: true });
  writeFileSync(join(folder, "log"), log);
  for (const [name, rows] of Object.entries({ posts, calls })) {
    writeFileSync(join(folder, `${name}.jsonl`), rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
  }
  return folder;
}
