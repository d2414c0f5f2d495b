import { describe, expect, it } from "vitest";
import { client, gate, never, provider, setUp, testStep, troubleOf } from "./harness.ts";

describe("when the provider fails", () => {
  it.each([{ status: 408 }, { status: 429 }, { status: 503 }, { cut: true }, { cut: "reset" }, { finish: "error" }])(
    "tries again after %j, and never returns the half answer",
    async (failure) => {
      const { fake, ask, waits, rows } = await setUp();
      fake.on("Hi", { text: "Half an ans", ...failure }, { times: 2 });
      expect((await ask("Hi")).text).toBe("OK.");
      expect(waits).toEqual([500, 1000]);
      expect((await rows()).map((row) => row.outcome)).toEqual(["failed", "failed", "answered"]);
    },
  );

  it("honours Retry-After up to a cap", async () => {
    const { fake, ask, waits } = await setUp();
    fake.on("Hi", { status: 429, retryAfter: new Date(Date.now() + 3_600_000).toUTCString() }, { times: 1 });
    fake.on("Hi", { status: 429, retryAfter: 3 }, { times: 1 });
    await ask("Hi");
    expect(waits).toEqual([3000, 20_000]);
  });

  it("turns to the fallback after three attempts", async () => {
    const { fake, ask } = await setUp({ SAMOVAR_MODEL_FALLBACK: "spare" });
    fake.on(({ body }) => body.model === "fake-model", { status: 500 });
    expect((await ask("Hi")).text).toBe("OK.");
    expect(fake.requests.map(({ body }) => body.model)).toEqual(["fake-model", "fake-model", "fake-model", "spare"]);
  });

  it("reports the main model's trouble when the fallback fails too", async () => {
    const { fake, ask } = await setUp({ SAMOVAR_MODEL_FALLBACK: "spare" });
    fake.on("Hi", ({ body }) => (body.model === "spare" ? { status: 404 } : { status: 503, message: "Overloaded" }));
    expect(await troubleOf(ask("Hi"))).toEqual({ kind: "modelDown", detail: "503 Overloaded" });
  });

  it.each([
    [{ status: 404, message: "No such model" }, "modelRefused"],
    [{ status: 429, message: "You exceeded your current quota" }, "modelRefused"],
    [{ text: "Well", finish: "content_filter" }, "modelRefused"],
    [{ status: 400, message: "API key not valid" }, "modelKey"],
  ])("does not repeat a request after %j", async (answer, kind) => {
    const { fake, ask } = await setUp();
    fake.on("Hi", answer);
    expect(await troubleOf(ask("Hi"))).toMatchObject({ kind });
    expect(fake.requests).toHaveLength(1);
  });

  it("knows a wrong key", async () => {
    const { ask } = await setUp({ OPENAI_API_KEY: "wrong" });
    expect(await troubleOf(ask("Hi"))).toEqual({ kind: "modelKey" });
  });

  it("keeps an echoed key out of the failure and the log", async () => {
    const fake = await provider({ key: "hunter2-hunter2" });
    fake.on("Hi", { status: 500, message: `Bad hunter2-hunter2\n(sk-ab12****cd34) ${"<html>".repeat(500)}` });
    const step = testStep();
    const { detail } = await troubleOf(client(fake.env).ask("Hi", {}, step));
    expect(detail).toMatch(/^500 Bad \[key] \(\[key]\) .{0,180}$/);
    expect(step.lines).toHaveLength(3);
    expect(step.lines.join()).not.toContain("hunter2");
  });

  it("says why there is no connection", async () => {
    const { fake, ask } = await setUp();
    await fake.close();
    expect(await troubleOf(ask("Hi"))).toEqual({ kind: "modelDown", detail: "no connection (ECONNREFUSED)" });
  });

  it.each([
    ["before its headers", () => never],
    ["in mid-stream", { chunks: ["Half", never] }],
  ])("hangs up on an answer that stalls %s", async (_, answer) => {
    const { fake, ask, clock } = await setUp();
    fake.on("Hi", answer);
    const trouble = troubleOf(ask("Hi"));
    for (const attempts of [1, 2, 3]) {
      await expect.poll(() => fake.requests.length).toBe(attempts);
      clock.jump(120_000);
    }
    expect(await trouble).toEqual({ kind: "modelDown", detail: "no whole answer in 120 s" });
    await expect.poll(() => fake.requests.map((request) => request.aborted)).toEqual([true, true, true]);
  });
});

describe("when the step is stopped", () => {
  it("hangs up, and neither retries nor falls back", async () => {
    const { fake, ask, rows } = await setUp({ SAMOVAR_MODEL_FALLBACK: "spare" });
    fake.on("Hi", { chunks: ["Half", never] });
    const step = testStep();
    await expect(ask("Hi", { onText: step.stop }, step)).rejects.toThrow("stopped");
    await expect.poll(() => fake.requests).toMatchObject([{ aborted: true }]);
    expect(await rows()).toMatchObject([{ outcome: "failed", outputTokens: 1, estimated: true }]);
  });

  it("ends a wait between attempts", async () => {
    const { fake, ask, waits } = await setUp({}, { patient: true });
    fake.on("Hi", { status: 429, retryAfter: 20 });
    const step = testStep();
    const call = ask("Hi", {}, step);
    await expect.poll(() => waits).toHaveLength(1);
    step.stop();
    await expect(call).rejects.toThrow("stopped");
    expect(fake.requests).toHaveLength(1);
  });
});

describe("the limit on calls at once", () => {
  async function busy() {
    const setup = await setUp({ SAMOVAR_MODEL_CONCURRENCY: "1" }, { patient: true });
    const { opened, open } = gate();
    setup.fake.on("busy", { chunks: [opened, "Done."] });
    const first = setup.ask("busy");
    await expect.poll(() => setup.fake.requests).toHaveLength(1);
    const order = async (...calls) => {
      open();
      await Promise.all([first, ...calls]);
      return setup.fake.requests.slice(1).map((request) => request.last);
    };
    return { ...setup, order, inBackground: (text) => setup.ask(text, {}, testStep({ background: true })) };
  }

  it("lets people go before background work", async () => {
    const { ask, inBackground, order } = await busy();
    expect(await order(inBackground("digest"), ask("ira"), ask("max"))).toEqual(["ira", "max", "digest"]);
  });

  it("does not let background work starve", async () => {
    const { ask, inBackground, order, clock } = await busy();
    const digest = inBackground("digest");
    clock.jump(31_000);
    expect(await order(digest, ask("ira"))).toEqual(["digest", "ira"]);
  });

  it("drops a stopped call from the queue", async () => {
    const { ask, order } = await busy();
    const step = testStep();
    const [stopped, next] = [ask("ira", {}, step), ask("max")];
    step.stop();
    await expect(stopped).rejects.toThrow("stopped");
    expect(await order(next)).toEqual(["max"]);
  });

  it("holds no slot between attempts", async () => {
    const { fake, ask, order, clock } = await busy();
    fake.on("ira", { status: 429, retryAfter: 20 }, { times: 1 });
    const limited = ask("ira");
    expect(await order(ask("max"))).toEqual(["ira", "max"]);
    clock.jump(20_000);
    expect((await limited).text).toBe("OK.");
  });
});
