// Checks that each folder of src/ imports only the folders below it. Usage: node scripts/layers.mjs [FOLDER]
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";

const LAYERS = [
  "cli",
  "dashboard",
  "channels",
  "gateway",
  "automation",
  "workflows",
  "agents",
  "tools",
  "memory",
  "model",
  "runs",
  "outbox",
  "people",
  "store",
  "core",
];
const RELATIVE_IMPORT = /\b(?:from|import)\s*\(?\s*["'`](\.\.?\/[^"'`]*)/g;

/** Why one file may not import another, if it may not. Both are paths from the source folder. */
function objection(importer, imported) {
  const [from, ownChannel] = importer.split(sep);
  const [to, channel] = imported.split(sep);
  if (!LAYERS.includes(to)) return `${to} is not a layer`;
  if (from === "channels") {
    return to === "core" || (to === from && channel === ownChannel) ? undefined : "a channel imports only core/";
  }
  return LAYERS.indexOf(to) < LAYERS.indexOf(from) ? `${to}/ is above ${from}/` : undefined;
}

function problemsOf(root, file) {
  const path = join(root, file);
  if (!LAYERS.includes(file.split(sep)[0])) return [`${path} is in no layer. Move it, or add to scripts/layers.mjs.`];
  const text = readFileSync(path, "utf8");
  return [...text.matchAll(RELATIVE_IMPORT)].flatMap(({ 1: specifier, index }) => {
    const why = objection(file, join(dirname(file), specifier));
    return why ? `${path}:${text.slice(0, index).split("\n").length} imports ${specifier}, but ${why}.` : [];
  });
}

const root = process.argv[2] ?? "src";
const problems = readdirSync(root, { recursive: true })
  .filter((file) => /\.tsx?$/.test(file))
  .flatMap((file) => problemsOf(root, file));
for (const problem of problems) console.error(problem);
process.exitCode = problems.length > 0 ? 1 : 0;
