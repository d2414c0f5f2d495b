import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/formats/record.ts"],
    globalSetup: "test/cluster/server.ts",
    testTimeout: 120_000,
    expect: { poll: { timeout: 20_000 } },
  },
});
