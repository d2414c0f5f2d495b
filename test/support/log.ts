import { pino } from "pino";

/** A real logger whose lines are kept for the test to read. */
export function testLog() {
  const lines: string[] = [];
  return { log: pino({ level: "debug" }, { write: (line) => lines.push(line) }), lines };
}
