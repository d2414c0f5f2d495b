// Runs the benchmarks that are named, or all that need neither a real model nor Postgres.
// Each is a file in bench/ whose default export returns its figures.
import { readdirSync } from "node:fs";
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { type Figure, type Finding, isMet, lineOf } from "./report.ts";

const ONLY_BY_NAME = ["sway", "cluster", "recall-postgres"];

const known = readdirSync(new URL("..", import.meta.url)).flatMap((file) => /^(.+)\.ts$/.exec(file)?.[1] ?? []);
const { positionals: named, values } = parseArgs({ allowPositionals: true, options: { data: { type: "string" } } });
const unknown = named.find((name) => !known.includes(name));
if (unknown) {
  console.error(`There is no benchmark "${unknown}". Choose from: ${known.join(", ")}.`);
  process.exit(2);
}

console.log(`Node ${process.version}, ${cpus().length} x ${cpus()[0]?.model}`);
for (const name of named.length > 0 ? named : known.filter((name) => !ONLY_BY_NAME.includes(name))) {
  console.log(`\n${name}`);
  const figures: (Figure | Finding)[] = await (await import(`../${name}.ts`)).default(values);
  if (figures.length === 0) console.log("  Skipped. It needs --data FOLDER: see docs/search.md.");
  for (const figure of figures) {
    console.log(`  ${"found" in figure ? figure.name.padEnd(60) + figure.found : lineOf(figure)}`);
    if (!("found" in figure || isMet(figure))) process.exitCode = 1;
  }
}
