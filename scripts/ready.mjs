// Installs and builds whatever is missing or stale, so that `npm start` and `npm test` work on a fresh clone.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";

const changedAt = (path) => (existsSync(path) ? statSync(path).mtimeMs : 0);

function run(command) {
  // Standard output is left to the program, whose answers may be piped.
  const { status } = spawnSync(command, { shell: true, stdio: ["ignore", process.stderr, process.stderr] });
  if (status !== 0) process.exit(status ?? 1);
}

const sources = readdirSync("src", { recursive: true }).map((file) => join("src", file));
const isStale = () => Math.max(...sources.map(changedAt)) > changedAt("dist/cli/main.js");
const installed = changedAt("node_modules/.package-lock.json") >= changedAt("package-lock.json");

if (!installed || (isStale() && !existsSync("node_modules/esbuild"))) run("npm ci --include=dev");
// Installing builds too, unless npm is set to ignore scripts.
if (isStale()) run("npm run --silent build");
