import { setTimeout as sleep } from "node:timers/promises";
import { diceFor } from "./dice.ts";
import type { SoakRecord } from "./record.ts";

/** What a kill may wait for, and by how many milliseconds at most it then trails. With 0, nothing comes between. */
const TRIGGERS = {
  "event delivered": 15,
  "event acknowledged": 0,
  "model asked": 0,
  "model answered": 30,
  "budget spent": 0,
  "tool acted": 0,
  "message accepted": 0,
};
export const MOMENTS = ["start-up", "random", "step unrecorded", ...Object.keys(TRIGGERS)];
/** A trigger that has not come by then gives way to a kill at random. */
const PATIENCE = 8000;
const DIE_BEFORE_STEP = `--import=${new URL("../process/die-before-step.mjs", import.meta.url)}`;

/** Returns the way to live one life: start the bot, kill it, and note what its journal had as done. */
export function killer(record: SoakRecord, site, start: (env?: object) => ReturnType<typeof site.launch>) {
  const dice = diceFor(record.seed, "kills");
  let deck: string[] = [];
  let startUpMs = 1000;

  const killAt = (trigger: string, child) =>
    new Promise<string>((resolve) => {
      const lag = dice.upTo(TRIGGERS[trigger]);
      const timer = setTimeout(() => kill("random"), PATIENCE);
      const strike = () => (lag > 0 ? setTimeout(() => kill(trigger), lag) : kill(trigger));
      function kill(moment: string) {
        void child.kill();
        clearTimeout(timer);
        record.moments.off(trigger, strike);
        resolve(moment);
      }
      record.moments.once(trigger, strike);
    });

  async function live(planned: string, child) {
    const [began, share] = [Date.now(), dice.upTo(1000) / 1000];
    if (planned === "start-up") return sleep((0.4 + 0.6 * share) * startUpMs, planned);
    if (planned === "step unrecorded")
      return Promise.race([child.exited.then(() => planned), sleep(startUpMs + PATIENCE, "random", { ref: false })]);
    await child.prints("Samovar is ready");
    startUpMs = Date.now() - began;
    // A slow machine gets longer lives, or no work would get done in them.
    await sleep(share * 2 * Math.min(startUpMs, 2000));
    return planned in TRIGGERS ? killAt(planned, child) : planned;
  }

  return async () => {
    if (deck.length === 0) deck = dice.shuffled([...MOMENTS, "step unrecorded"]);
    const planned = deck.pop();
    const child = start(
      planned === "step unrecorded" ? { NODE_OPTIONS: DIE_BEFORE_STEP, DIE_AT: 1 + dice.upTo(19) } : {},
    );
    const moment = await live(planned, child);
    const { signal, stderr } = await child.kill();
    if (signal !== "SIGKILL") throw new Error(`The bot ended by itself:\n${stderr}`);
    record.count("kills");
    record.count(`kill: ${moment}`);
    for (const { tag, awaits } of record.jobs.values()) if (awaits) record.interrupted.add(tag);

    // A reader leaves the write-ahead log as it is, so the next process still has to recover it.
    const done = site.query("select run || '#' || position as key, ended_at from steps where status = 'done'");
    for (const { key, ended_at } of done) if (!record.finished.has(key)) record.finished.set(key, ended_at);
    if (site.query("select 1 from runs where status = 'active' limit 1").length > 0) record.count("kills amid runs");
  };
}
