import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/live/**/*.test.ts"],
    // Other reporters may hide what a passing test prints, and what the bot said is the point.
    reporters: ["verbose"],
    // A small model on a processor takes minutes over a roundtable.
    testTimeout: 20 * 60_000,
    hookTimeout: 30_000,
    expect: { poll: { timeout: 15 * 60_000, interval: 100 } },
  },
});
