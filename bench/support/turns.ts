import { setTimeout as sleep } from "node:timers/promises";
import { median } from "./report.ts";
import type { Stage } from "./stage.ts";
import { talker } from "./talk.ts";

const QUESTIONS = 200;
const IDLE_MS = 15_000;

/** Each stage's median. They take turns at every sample, so that a busy machine slows them alike. */
export async function medians(stages: Stage[], rounds: number, measure: (stage: Stage) => Promise<number>) {
  const samples: number[][] = stages.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, stage] of stages.entries()) samples[index].push(await measure(stage));
  }
  return samples.map(median);
}

/** Milliseconds from an update to its model request, for the same questions on each stage. */
export function delays(stages: Stage[]): Promise<number[]> {
  const askers = new Map(stages.map((stage) => [stage, talker(2)]));
  return medians(stages, QUESTIONS, async (stage) => (await stage.ask(`@bot ${askers.get(stage).question()}`)).delayMs);
}

/** Megabytes that each holds, a while after it has answered. */
export async function idleMemory(stages: Stage[]): Promise<number[]> {
  for (const stage of stages) await stage.ask(`@bot ${talker(3).question()}`);
  await sleep(IDLE_MS);
  return stages.map((stage) => stage.residentMegabytes());
}
