import { openLivedIn } from "./support/history.ts";
import type { Figure } from "./support/report.ts";
import { openStage } from "./support/stage.ts";
import { delays, idleMemory, medians, QUESTIONS } from "./support/turns.ts";

const STARTS = 7;

const beside = ([value, floor]: number[]) => ({ value, floor });

/** What Samovar costs over a bare echo bot. */
export default async function overhead(): Promise<Figure[]> {
  const stages = [await openLivedIn(), await openStage("floor")];
  try {
    const startUp = await medians(stages, STARTS, (stage) => stage.start());
    const memory = await idleMemory(stages);
    const question = await delays(stages);
    const recalled = stages[0].model.requests.filter(({ prompt }) => prompt.includes("From memory"));
    if (recalled.length < stages[0].model.requests.length / 2) throw new Error("Most questions recalled nothing.");
    await stages[0].ask("/new");
    const greeting = await delays(stages, Array(QUESTIONS).fill("hi"));
    return [
      { name: "Update to model request, a greeting", unit: "ms", ...beside(greeting), limit: 4 },
      { name: "Update to model request, with recall", unit: "ms", ...beside(question), limit: 4 },
      { name: "Start-up to first poll, median", unit: "ms", ...beside(startUp), limit: 3.5 },
      { name: "Idle memory", unit: "MB", ...beside(memory), limit: 1.8 },
    ];
  } finally {
    await Promise.all(stages.map((stage) => stage.close()));
  }
}
