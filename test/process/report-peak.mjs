// Loaded with --import, so that a test can read the most memory that the process ever held.
import { readFileSync, writeSync } from "node:fs";

process.on("exit", () => {
  // `resourceUsage` would count what the parent held when it forked.
  const [, kilobytes] = /VmHWM:\s+(\d+)/.exec(readFileSync("/proc/self/status", "utf8"));
  writeSync(2, `peak ${Math.round(kilobytes / 1024)} MB\n`);
});
