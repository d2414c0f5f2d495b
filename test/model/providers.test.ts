import { LLMock } from "@copilotkit/aimock";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { z } from "zod";
import { client, provider, question, setUp, testStep, troubleOf, weather } from "./harness.ts";

describe("providers", () => {
  it("get their own key and nothing from the process's environment", async () => {
    onTestFinished(() => void vi.unstubAllEnvs());
    const [main, keyless] = [await provider(), await provider({ key: "" })];
    for (const name of ["API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"]) vi.stubEnv(`OPENAI_${name}`, "leak");
    vi.stubEnv("OPENAI_CUSTOM_HEADERS", "X-Token: leak\nAuthorization: leak");
    const { ask } = client(
      { ...main.env, SAMOVAR_MODEL_FALLBACK: "home::org/small:1b" },
      { file: { providers: { home: { baseUrl: keyless.env.OPENAI_BASE_URL } } } },
    );
    main.on("Hi", { status: 404 });
    await ask("Hi");
    expect(keyless.requests[0].body.model).toBe("org/small:1b");
    expect(keyless.requests[0].headers.authorization).toBeUndefined();
    expect(JSON.stringify([main.requests, keyless.requests])).not.toContain("leak");
  });

  it("may have no JSON mode at all", async () => {
    const fake = await provider({ key: "" });
    const providers = { old: { baseUrl: fake.env.OPENAI_BASE_URL, json: "none", contextTokens: 2048 } };
    const { model } = client({ SAMOVAR_MODEL: "old::m" }, { file: { providers } });
    fake.on(({ prompt }) => prompt.includes('"required":["n"]'), { json: { n: 1 } });
    const schema = z.object({ n: z.number() });
    expect(await model.structured(testStep(), { ...question("Count"), name: "count", schema })).toEqual({ n: 1 });
    expect(fake.requests[0].body).not.toHaveProperty("response_format");
    expect(model.contextTokens("fast")).toBe(2048);
  });

  const talk = ["system", "system", "assistant", "user", "system", "user"].map((role, n) => ({ role, text: `${n}` }));
  it.each([
    ["openai", "max_completion_tokens", "system:0 system:1 assistant:2 user:3 system:4 user:5"],
    ["generic", "max_completion_tokens", "system:0 system:1 assistant:2 user:3 system:4 user:5"],
    ["ollama", "max_tokens", "system:0\n\n1 user:… assistant:2 user:3\n\n4\n\n5"],
  ])("of the %s preset get %s and roles in an order that they take", async (preset, tokenField, sent) => {
    const { fake, ask } = await setUp({ SAMOVAR_PROVIDER: preset });
    await ask("", { messages: talk, tools: [] });
    const { body } = fake.requests[0];
    expect(Object.keys(body)).toEqual(["model", "messages", tokenField, "stream", "stream_options"]);
    expect(body.messages.map(({ role, content }) => `${role}:${content}`).join(" ")).toBe(sent);
  });

  it.each([
    ["deepseek", { reasoning_content: "Hm." }],
    ["openrouter", { reasoning: "Hm." }],
    ["openai", {}],
  ])("of the %s preset get back %j with a tool call", async (preset, fields) => {
    const { fake, ask } = await setUp({ SAMOVAR_PROVIDER: preset });
    const toolCalls = [{ id: "c", name: "weather", arguments: "{}" }];
    const messages = [
      { role: "user", text: "Weather?" },
      { role: "assistant", text: "", reasoning: "Hm.", toolCalls },
      { role: "tool", callId: "c", text: "Rain" },
    ];
    await ask("", { messages });
    const sent = fake.requests[0].body.messages[1];
    expect(sent).toEqual({ role: "assistant", content: "", tool_calls: expect.any(Array), ...fields });
  });
});

describe("images", () => {
  const photo = { messages: [{ role: "user", text: "Look", images: [{ mime: "image/png", base64: "UE5H" }] }] };
  const unsupported = { kind: "unsupported", input: "image" };

  it("reach the model but not the trace", async () => {
    const { fake, ask } = await setUp();
    const step = testStep();
    await ask("", photo, step);
    expect(fake.requests[0].body.messages[0].content[1].image_url.url).toBe("data:image/png;base64,UE5H");
    expect(step.traces[0].input).toEqual([{ role: "user", text: "Look", images: [{ mime: "image/png" }] }]);
  });

  it.each([
    [400, "Invalid content type. image_url is only supported by certain models.", false],
    [500, "image input is not supported - hint: you may need to provide the mmproj", false],
    [400, "You uploaded an unsupported image. Use one of these formats: png, jpeg.", true],
  ])("are unsupported after %i %s", async (status, message, stillTaken) => {
    const { fake, ask, model } = await setUp();
    fake.on("Look", { status, message });
    expect(model.takes("image")).toBe(true);
    expect(await troubleOf(ask("", photo))).toEqual(unsupported);
    expect(fake.requests).toHaveLength(1);
    expect(model.takes("image")).toBe(stillTaken);
  });

  it("are not sent to a provider that is known not to take them", async () => {
    const { fake, ask } = await setUp({ SAMOVAR_PROVIDER: "deepseek" });
    expect(await troubleOf(ask("", photo))).toEqual(unsupported);
    expect(fake.requests).toEqual([]);
  });
});

describe("voice", () => {
  const note = { name: "voice.oga", mime: "audio/ogg", bytes: new Uint8Array([1, 2, 3]) };
  const unsupported = { kind: "unsupported", input: "voice" };

  it("is transcribed and recorded", async () => {
    const { fake, model, rows } = await setUp();
    fake.transcribeAs(" Ship it. ");
    expect(await model.transcribe(testStep(), note)).toBe("Ship it.");
    expect(fake.transcriptions).toEqual([{ ...note, name: "voice.ogg", model: "whisper-1" }]);
    expect(await rows()).toMatchObject([{ model: "whisper-1", outcome: "answered", estimated: true }]);
  });

  it.each([
    [404, unsupported, false],
    [400, unsupported, true],
    [503, { kind: "modelDown" }, true],
  ])("fails after %i as %j", async (status, trouble, stillTaken) => {
    const { fake, model } = await setUp();
    fake.transcribeAs({ status });
    expect(await troubleOf(model.transcribe(testStep(), note))).toMatchObject(trouble);
    expect(model.takes("voice")).toBe(stillTaken);
  });

  it("goes to a provider with no such endpoint only if a model is named for it", async () => {
    const { fake, model } = await setUp({ SAMOVAR_PROVIDER: "ollama" });
    expect(await troubleOf(model.transcribe(testStep(), note))).toEqual(unsupported);
    const named = client({ ...fake.env, SAMOVAR_PROVIDER: "ollama", SAMOVAR_MODEL_TRANSCRIPTION: "ears" });
    await named.model.transcribe(testStep(), note);
    expect(fake.transcriptions).toMatchObject([{ model: "ears" }]);
  });
});

it("works against aimock, which other people wrote", async () => {
  const mock = new LLMock({ port: 0, host: "127.0.0.1" });
  mock.onMessage("hello", { content: "Hi there, this answer takes several chunks.", reasoning: "Be kind." });
  mock.onMessage("weather", { toolCalls: [{ name: "weather", arguments: '{"city":"Oslo"}' }] });
  mock.onMessage("count", { content: '{"n":3}' });
  await mock.start();
  onTestFinished(() => mock.stop());
  const { ask, model, rows } = client({ OPENAI_BASE_URL: `${mock.url}/v1`, SAMOVAR_MODEL: "any" });

  mock.nextRequestError(429);
  expect(await ask("hello")).toMatchObject({
    text: "Hi there, this answer takes several chunks.",
    reasoning: "Be kind.",
  });
  expect(await rows()).toMatchObject([{ outcome: "failed" }, { outcome: "answered", estimated: false }]);
  const { toolCalls } = await ask("weather", { tools: [weather] });
  expect(toolCalls).toMatchObject([{ name: "weather", arguments: '{"city":"Oslo"}' }]);
  const schema = z.object({ n: z.int() });
  expect(await model.structured(testStep(), { ...question("count"), name: "count", schema })).toEqual({ n: 3 });
  expect(await troubleOf(ask("unscripted"))).toMatchObject({ kind: "modelRefused" });
});
