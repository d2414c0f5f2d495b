import { setTimeout as sleep } from "node:timers/promises";
import { type Figure, median } from "./support/report.ts";
import { openStage, type Stage } from "./support/stage.ts";

const STARTS = 7;
const QUESTIONS = 200;
const IDLE_MS = 15_000;

/** What Samovar costs over a bare echo bot. The two take turns, so that a busy machine slows both. */
export default async function overhead(): Promise<Figure[]> {
  const stages = await Promise.all([openStage("samovar"), openStage("floor")]);

  async function medians(rounds: number, measure: (stage: Stage, round: number) => Promise<number> | number) {
    const samples: number[][] = [[], []];
    for (let round = 0; round < rounds; round++) {
      for (const [index, stage] of stages.entries()) samples[index].push(await measure(stage, round));
    }
    return { value: median(samples[0]), floor: median(samples[1]) };
  }

  try {
    const startUp = await medians(STARTS, (stage) => stage.start());
    await medians(1, async (stage) => (await stage.ask("@bot hello")).delayMs);
    await sleep(IDLE_MS);
    const memory = await medians(1, (stage) => stage.residentMegabytes());
    const delay = await medians(
      QUESTIONS,
      async (stage, round) => (await stage.ask(`@bot is item ${round} done?`)).delayMs,
    );
    return [
      { name: "Update to model request, median", unit: "ms", ...delay, limit: 4 },
      { name: "Start-up to first poll, median", unit: "ms", ...startUp, limit: 3.5 },
      { name: "Idle memory", unit: "MB", ...memory, limit: 1.8 },
    ];
  } finally {
    await Promise.all(stages.map((stage) => stage.close()));
  }
}
