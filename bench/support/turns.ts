import { setTimeout as sleep } from "node:timers/promises";
import { median } from "./report.ts";
import type { Stage } from "./stage.ts";
import { talker } from "./talk.ts";

export const QUESTIONS = 200;
const IDLE_MS = 15_000;

/** Each stage's median. They take turns at every sample, so that a busy machine slows them alike. */
export async function medians(
  stages: Stage[],
  rounds: number,
  measure: (stage: Stage, round: number) => Promise<number>,
) {
  const samples: number[][] = stages.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, stage] of stages.entries()) samples[index].push(await measure(stage, round));
  }
  return samples.map(median);
}

/** Milliseconds from an update to its model request. Each stage is asked the same things, by default about the past. */
export function delays(stages: Stage[], texts = Array.from({ length: QUESTIONS }, talker(2).question)) {
  return medians(stages, texts.length, async (stage, round) => (await stage.ask(`@bot ${texts[round]}`)).delayMs);
}

/** Megabytes that each holds, a while after it has answered. */
export async function idleMemory(stages: Stage[]): Promise<number[]> {
  for (const stage of stages) await stage.ask(`@bot ${talker(3).question()}`);
  await sleep(IDLE_MS);
  return stages.map((stage) => stage.residentMegabytes());
}
