import { describe, expect, it } from "vitest";
import { client, never, setUp, testStep } from "./harness.ts";

describe("the record of calls", () => {
  it.each([{ prompt_tokens_details: { cached_tokens: 64 } }, { prompt_cache_hit_tokens: 64 }])(
    "files usage under the step, with cached tokens as %j",
    async (cached) => {
      const { fake, ask, rows } = await setUp();
      fake.on("Hi", { text: "Hello.", usage: { prompt_tokens: 90, completion_tokens: 10, ...cached } });
      const step = testStep({ background: true });
      await ask("Hi", {}, step);
      expect(await rows()).toMatchObject([
        {
          event: "event-1",
          run: "run-1",
          workflow: "turn",
          step: "run-1/0",
          chat: "telegram:-100",
          person: "telegram:42",
          background: true,
          model: "fake-model",
          outcome: "answered",
          inputTokens: 90,
          cachedTokens: 64,
          outputTokens: 10,
          estimated: false,
          endedAt: expect.any(Number),
        },
      ]);
      expect(step.traces).toEqual([
        { input: [{ role: "user", text: "Hi" }], tokens: 100 },
        { calls: [expect.objectContaining({ answered: { completion: expect.objectContaining({ text: "Hello." }) } })] },
      ]);
    },
  );

  it("estimates what the provider does not report, and charges nothing for a refusal", async () => {
    const { fake, ask, rows } = await setUp();
    fake.on("word", { text: "word".repeat(20), usage: false });
    fake.on("word", { status: 503 }, { times: 1 });
    await ask("word".repeat(50), {}, testStep({ person: undefined }));
    expect(await rows()).toMatchObject([
      { outcome: "failed", inputTokens: 0, outputTokens: 0, person: null, background: false },
      { outcome: "answered", inputTokens: 54, outputTokens: 20, estimated: true },
    ]);
  });

  it("holds a call at its worst case while it runs, and for good if the process dies", async () => {
    const { fake, ask, rows, db } = await setUp();
    fake.on("Hi", () => never);
    const step = testStep();
    const call = ask("Hi", {}, step);
    await expect.poll(() => fake.requests).toHaveLength(1);
    expect(await rows()).toMatchObject([{ outcome: "pending", outputTokens: 100, estimated: true }]);

    await client(fake.env, { db }).ask("After the restart");
    expect(await rows()).toMatchObject([{ outcome: "lost", outputTokens: 100 }, { outcome: "answered" }]);
    step.stop();
    await expect(call).rejects.toThrow("stopped");
  });
});
