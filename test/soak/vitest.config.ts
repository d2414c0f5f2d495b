import { defineConfig } from "vitest/config";

export default defineConfig({
  // Other reporters may hide what a passing test prints, and the figures are the point.
  test: { include: ["test/soak/full.ts"], reporters: ["verbose"], hookTimeout: 60_000 },
});
