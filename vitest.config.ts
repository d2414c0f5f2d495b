import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    chaiConfig: { truncateThreshold: 700 },
    include: [process.env.SLOW ? "test/slow/*.test.ts" : "test/**/*.test.ts"],
    exclude: process.env.SLOW ? [] : ["test/live/**", "test/slow/**", "test/cluster/**"],
    // Tests mostly wait on loopback servers and child processes, so more workers than cores pay off.
    maxWorkers: 3,
    // No test mocks a module, so files can share what a worker has imported.
    isolate: false,
    testTimeout: 30_000,
    hookTimeout: 30_000,
    expect: { poll: { timeout: 10_000, interval: 10 } },
  },
});
