import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, it } from "vitest";
import { spawnNode } from "../support/child.ts";
import { tempFolder } from "../support/store.ts";

const SCRIPT = fileURLToPath(new URL("../../scripts/layers.mjs", import.meta.url));

it("fails on every import that goes against the layout, and on no other", async () => {
  const cwd = tempFolder();
  const sources = {
    "cli/fine.ts": 'import "../channels/slack/a.ts";\nimport "./b.ts";',
    "channels/slack/fine.ts": 'import { a } from "../../core/a.ts";\nimport "./b.ts";',
    "channels/slack/down.ts": 'import { a } from "../../store/a.ts";',
    "channels/slack/across.ts": 'export * from "../telegram/a.ts";',
    "core/typed.ts": '\nimport type {\n  A,\n} from "../store/a.ts";',
    "memory/lazy.ts": 'await import("../tools/a.ts");',
    "misc/stray.ts": "",
  };
  for (const [name, text] of Object.entries(sources)) {
    mkdirSync(dirname(join(cwd, "src", name)), { recursive: true });
    writeFileSync(join(cwd, "src", name), text);
  }
  const { code, stderr } = await spawnNode([SCRIPT], { cwd, env: {} }).exited;
  expect(code).toBe(1);
  expect(stderr.match(/^\S+/gm).sort()).toEqual([
    "src/channels/slack/across.ts:1",
    "src/channels/slack/down.ts:1",
    "src/core/typed.ts:4",
    "src/memory/lazy.ts:1",
    "src/misc/stray.ts",
  ]);
});
