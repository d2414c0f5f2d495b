import { setImmediate } from "node:timers/promises";
import Sqlite from "better-sqlite3";
import { describe, expect, it, onTestFinished } from "vitest";
import { migrate } from "../../src/store/format.ts";
import { serialised } from "../../src/store/serialised.ts";
import { writeValue } from "../../src/store/values.ts";
import { client, gate, never, setUp, testStep } from "./harness.ts";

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

it("gives room to a waiting call, though others lost their place when the disk filled up", async () => {
  const sqlite = new Sqlite(":memory:");
  migrate(sqlite);
  sqlite.pragma(`max_page_count = ${sqlite.pragma("page_count", { simple: true }) + 20}`);
  const { db, close } = serialised(sqlite);
  onTestFinished(close);
  const { fake, ask } = await setUp({ SAMOVAR_DAILY_TOKENS: "1500" }, { db });
  const askAtLength = (text) => ask(text, { maxTokens: 1000 });
  const slow = gate();
  fake.on("First", () => slow.opened.then(() => "OK."));
  const first = askAtLength("First");
  await expect.poll(() => fake.requests).toHaveLength(1);

  // While the connection is taken, these two gather to share a commit.
  const taken = gate();
  const taking = db.atomically(() => taken.opened);
  const lost = askAtLength("Second").catch((error) => error.message);
  await setImmediate();
  const filling = writeValue(db, "large", "x".repeat(1_000_000)).catch((error) => error.message);
  await setImmediate();
  taken.open();
  await taking;
  expect([await lost, await filling]).toEqual(Array(2).fill(expect.stringContaining("cannot be written")));

  const third = askAtLength("Third");
  await setImmediate();
  expect(fake.requests).toHaveLength(1);
  slow.open();
  await first;
  await expect.poll(() => fake.requests).toHaveLength(2);
  await third;
});
