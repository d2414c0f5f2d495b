import { defineConfig } from "vitest/config";
import usual from "../../vitest.config.ts";

/** Suites of `npm test` that run here again, with their databases on Postgres. */
const AGAIN = ["test/store.test.ts", "test/memory/{audience,search}.test.ts"];

export default defineConfig({
  test: {
    ...usual.test,
    include: process.env.ALL ? ["test/**/*.test.ts"] : ["test/cluster/*.test.ts", ...AGAIN],
    exclude: [],
    globalSetup: "test/cluster/server.ts",
    maxWorkers: 2,
    testTimeout: 60_000,
    expect: { poll: { timeout: 20_000, interval: 25 } },
  },
});
