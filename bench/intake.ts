import { chatter, HISTORY, openLivedIn } from "./support/history.ts";
import type { Figure } from "./support/report.ts";

const MESSAGES = 50_000;

/** How fast talk that wakes nothing is stored. */
export default async function intake(): Promise<Figure[]> {
  const stage = await openLivedIn();
  try {
    await stage.start();
    chatter(stage, MESSAGES, 1000);
    const began = performance.now();
    await stage.telegram.acknowledged();
    const seconds = (performance.now() - began) / 1000;
    await stage.stop("SIGKILL");

    const [{ stored, findable }] = stage.query(
      "select (select count(*) from messages) stored, (select count(*) from search_items) findable",
    );
    if (Math.min(stored, findable) < HISTORY + MESSAGES) throw new Error("Acknowledged messages were lost to a kill.");
    return [
      { name: "Quiet talk, stored and indexed", unit: "/s", value: MESSAGES / seconds, least: 5000 },
      { name: "Model calls for it", unit: "calls", value: stage.model.requests.length, limit: 0 },
    ];
  } finally {
    await stage.close();
  }
}
