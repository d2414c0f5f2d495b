import { spawnSync } from "node:child_process";

/** CI must run the tests that need bubblewrap. Elsewhere they are skipped where it is not installed. */
export const hasSandbox =
  process.platform === "linux" && (Boolean(process.env.CI) || !spawnSync("bwrap", ["--version"]).error);
