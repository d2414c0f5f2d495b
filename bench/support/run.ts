// Runs the benchmarks that are named, or all. Each is a file in bench/ whose default export returns its figures.
import { readdirSync } from "node:fs";
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { type Figure, isMet, lineOf } from "./report.ts";

const known = readdirSync(new URL("..", import.meta.url)).flatMap((file) => /^(.+)\.ts$/.exec(file)?.[1] ?? []);
const { positionals: named, values } = parseArgs({ allowPositionals: true, options: { data: { type: "string" } } });
const unknown = named.find((name) => !known.includes(name));
if (unknown) {
  console.error(`There is no benchmark "${unknown}". Choose from: ${known.join(", ")}.`);
  process.exit(2);
}

console.log(`Node ${process.version}, ${cpus().length} x ${cpus()[0]?.model}`);
for (const name of named.length > 0 ? named : known) {
  console.log(`\n${name}`);
  const figures: Figure[] = await (await import(`../${name}.ts`)).default(values);
  if (figures.length === 0) console.log("  Skipped. It needs --data FOLDER: see docs/search.md.");
  for (const figure of figures) console.log(`  ${lineOf(figure)}`);
  if (!figures.every(isMet)) process.exitCode = 1;
}
