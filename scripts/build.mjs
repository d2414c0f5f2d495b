// Builds dist/. Node takes most of a millisecond for each module that it loads, so ours are bundled, and with them the
// libraries that come as hundreds of small files. What is imported on first use stays a file of its own.
import { readFileSync, rmSync } from "node:fs";
import { build } from "esbuild";

const BUNDLED = /^(zod|drizzle-orm|openai|yaml|uuid|stopword|string-width|mdast-.*|micromark-.*)$/;
const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));

rmSync("dist", { recursive: true, force: true });
await build({
  entryPoints: ["src/cli/main.ts"],
  outdir: "dist/cli",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  external: Object.keys(dependencies).filter((name) => !BUNDLED.test(name)),
  legalComments: "linked",
  // For the CommonJS among the bundled libraries.
  banner: {
    js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
  },
});
