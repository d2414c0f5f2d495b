import { setFlagsFromString } from "node:v8";

const LOOK_EVERY_MS = 250;
/** The share of the time for which a bot that only ticks stays well below. */
const WORKING = 0.1;
const LOOKS_UNTIL_IDLE = 8;

/**
 * V8 keeps whatever heap loading or a busy spell has grown, some 30 MB, unless it is told to save memory. That slows
 * steady work by a tenth or more, so it is told only while the bot is idle.
 */
export function saveMemoryWhileIdle(): void {
  let last = performance.eventLoopUtilization();
  let quietLooks = LOOKS_UNTIL_IDLE;
  setFlagsFromString("--optimize-for-size");
  setInterval(() => {
    const now = performance.eventLoopUtilization();
    const working = performance.eventLoopUtilization(now, last).utilization > WORKING;
    last = now;
    if (working && quietLooks >= LOOKS_UNTIL_IDLE) setFlagsFromString("--no-optimize-for-size");
    quietLooks = working ? 0 : quietLooks + 1;
    if (quietLooks === LOOKS_UNTIL_IDLE) setFlagsFromString("--optimize-for-size");
  }, LOOK_EVERY_MS).unref();
}
