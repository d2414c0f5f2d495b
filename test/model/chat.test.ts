import { describe, expect, it } from "vitest";
import { client, gate, question, setUp, testStep, troubleOf, weather } from "./harness.ts";

/** Streams `content` one character at a time, so that every tag is split at every place. */
async function watch(content, { env = {}, tools = undefined, ...script } = {}) {
  const { fake, ask } = await setUp(env);
  fake.on("Hi", "Second try.");
  fake.on("Hi", { chunks: [...content], ...script }, { times: 1 });
  const shown = [];
  const answer = await ask("Hi", { tools, onText: (text) => shown.push(text) });
  return { fake, shown, answer };
}

describe("chat", () => {
  it("shows the answer while it is being written", async () => {
    const { fake, ask } = await setUp();
    const rest = gate();
    fake.on("launch", { chunks: ["The launch", rest.opened, " is on 3 May."] });
    const shown = [];
    const answer = ask("When is the launch?", { onText: (text) => shown.push(text) });
    await expect.poll(() => shown).toEqual(["The launch"]);
    rest.open();
    expect(await answer).toEqual({ text: "The launch is on 3 May.", toolCalls: [], truncated: false });
    expect(shown).toEqual(["The launch", "The launch is on 3 May."]);
  });

  it("says when the answer hit its cap", async () => {
    expect((await watch("It is a long st", { finish: "length" })).answer.truncated).toBe(true);
  });

  it("fails every call as noModel when none is set up", async () => {
    const { model, ask } = client({});
    expect([model.configured, model.takes("image"), model.takes("voice")]).toEqual([false, false, false]);
    expect(await troubleOf(ask("Hi"))).toEqual({ kind: "noModel" });
    const audio = { name: "a.ogg", mime: "audio/ogg", bytes: new Uint8Array(1) };
    expect(await troubleOf(model.transcribe(testStep(), audio))).toEqual({ kind: "noModel" });
  });

  it("tries an empty answer once more, then gives up", async () => {
    const { fake, ask } = await setUp();
    fake.on("Hi", " \n");
    expect(await troubleOf(ask("Hi"))).toEqual({ kind: "badAnswer" });
    expect(fake.requests).toHaveLength(2);
  });

  it("does not blame the provider for a bug in onText", async () => {
    const { fake, ask } = await setUp();
    await expect(ask("Hi", { onText: () => JSON.parse("{") })).rejects.toThrow(SyntaxError);
    expect(fake.requests).toHaveLength(1);
  });
});

describe("tool calls", () => {
  it("go out and come back", async () => {
    const { fake, ask } = await setUp();
    const cities = ["Oslo", "北京"];
    fake.on("weather", { toolCalls: cities.map((city) => ({ name: "weather", arguments: { city } })) });
    const { toolCalls } = await ask("weather?", { tools: [weather] });
    expect(toolCalls.map((call) => JSON.parse(call.arguments).city)).toEqual(cities);

    const results = toolCalls.map(({ id }) => ({ role: "tool", callId: id, text: "Rain" }));
    const messages = [...question("weather?").messages, { role: "assistant", text: "", toolCalls }, ...results];
    expect((await ask("", { messages, tools: [weather] })).text).toBe("OK.");
    expect(await troubleOf(ask("", { messages: messages.slice(0, -1) }))).toMatchObject({ kind: "modelRefused" });
  });

  const part = (fields, name, given) => ({ ...fields, function: { name, arguments: given } });
  const [a, b] = [{ id: "a" }, { id: "b" }];
  const [first, second] = [{ index: 0 }, { index: 1 }];
  it.each(
    Object.entries({
      "no ids": [part(first, "f", '{"n"'), part(second, "f", '{"n":2}'), part(first, undefined, ":1}")],
      "no indexes": [part(a, "f", '{"n"'), part({}, undefined, ":1}"), part(b, "f", '{"n":2}')],
      "neither ids nor indexes": [part({}, "f", '{"n"'), part({}, "f", ":1}"), part({}, "f", '{"n":2}')],
      "one index for all": [part({ ...a, ...first }, "f", '{"n":1}'), part({ ...b, ...first }, "f", '{"n":2}')],
      "one id for all": [part({ ...a, ...first }, "f", '{"n":1}'), part({ ...a, ...second }, "f", '{"n":2}')],
      "parsed arguments": [part(first, "f", { n: 1 }), part(second, "f", { n: 2 })],
    }),
  )("are put together with %s", async (_, fragments) => {
    const { fake, ask } = await setUp();
    fake.on("Hi", { chunks: fragments.map((fragment) => ({ tool_calls: [fragment] })) });
    const { toolCalls } = await ask("Hi");
    expect(toolCalls).toMatchObject([1, 2].map((n) => ({ id: expect.stringMatching(/./), arguments: `{"n":${n}}` })));
    expect(toolCalls[0].id).not.toBe(toolCalls[1].id);
  });
});

describe("reasoning", () => {
  it.each([
    ["tags", "<think>secret</think>\n\nHello.", {}],
    ["tags after the answer that never close", "Hello. <THINKING>secret", {}],
    ["reasoning_content", "Hello.", { reasoning: "secret" }],
    ["a reasoning field", "", { chunks: [{ reasoning: "secret" }, "Hello."] }],
    ["a closing tag only", "secret</think>Hello.", { env: { SAMOVAR_MODEL: "deepseek-r1:8b" } }],
  ])("in %s is never shown", async (_, content, script) => {
    const { shown, answer } = await watch(content, script);
    expect(answer).toMatchObject({ text: "Hello.", reasoning: "secret" });
    expect(shown.filter((text) => !"Hello.".startsWith(text))).toEqual([]);
  });

  it.each([
    ["in a tag that never closes", "<think>secret", {}],
    ["with no tag at all", "secret", { finish: "length", env: { SAMOVAR_MODEL: "QwQ-32B" } }],
    ["and is copied into the content", "secret", { finish: "length", reasoning: "secret" }],
  ])("that takes the whole answer %s counts as no answer", async (_, content, script) => {
    expect((await watch(content, script)).shown).toEqual(["Second try."]);
  });

  it("is held back from a model once it has ended some with a lone closing tag", async () => {
    const { fake, ask } = await setUp();
    fake.on("Hi", { chunks: ["secret", "</think>", "Hello."] });
    expect((await ask("Hi")).text).toBe("Hello.");
    const shown = [];
    await ask("Hi", { onText: (text) => shown.push(text) });
    expect(shown).toEqual(["Hello."]);
  });

  it("gets room above the cap from a model that is known, or seen, to need it", async () => {
    const { fake, ask } = await setUp({ SAMOVAR_MODEL_STRONG: "o3" });
    fake.on("Hi", { text: "", finish: "length" }, { times: 1 });
    await ask("Hi");
    await ask("Hi", { tier: "strong" });
    expect(fake.requests.map(({ body }) => body.max_completion_tokens)).toEqual([100, 8292, 8292]);
  });

  it("gets no more room than the window has", async () => {
    const { fake, ask } = await setUp({ SAMOVAR_MODEL: "qwen3:8b", SAMOVAR_PROVIDER: "ollama" });
    await ask("word".repeat(3000));
    expect(fake.requests[0].body.max_tokens).toBe(4096 - 3004);
  });
});

describe("a tool call written as text", () => {
  const call = '{"name": "weather", "arguments": {"city": "Oslo"}}';

  it.each([
    call,
    `[${call}]`,
    `\`\`\`json\n${call}\n\`\`\``,
    `Let me look.\n${call}`,
    call.slice(0, -5),
    '{"parameters": {}, "name": "made_up"}',
    '{"tool_calls": [{"type": "function", "function": {"name": "weather", "arguments": "{}"}}]}',
    `<tool_call>${call}</tool_call>`,
    "<function=weather><parameter=city>Oslo",
    '[TOOL_CALLS]weather[ARGS]{"city": "Oslo"}',
    "<|python_tag|>weather.call()",
    "```tool_code\nweather(city)\n```",
  ])("is withheld and tried again: %j", async (content) => {
    const { fake, shown, answer } = await watch(content, { tools: [weather] });
    expect(answer.text).toBe("Second try.");
    expect(shown.filter((text) => !"Let me look.".startsWith(text))).toEqual(["Second try."]);
    expect(fake.lastPrompt).toContain("Never write a tool call as text");
  });

  it("is a bad answer the second time, also when no tool was offered", async () => {
    const { fake, ask } = await setUp();
    fake.on("Hi", call);
    expect(await troubleOf(ask("Hi"))).toEqual({ kind: "badAnswer" });
    expect(fake.requests).toHaveLength(2);
  });

  it("is dropped when a proper call comes with it", async () => {
    const { answer } = await watch(call, { toolCalls: [{ name: "weather", arguments: {} }] });
    expect(answer).toMatchObject({ text: "", toolCalls: [{ name: "weather" }] });
  });

  it.each([
    '{"name": "Ada", "born": 1815}',
    '{"name": "f", "parameters": {}, "description": "A schema"}',
    'An example:\n```json\n{"name": "get_time", "arguments": {}}\n```\nThat is all.',
    '```ts\nconst tag = "<tool_call><think>";\n```',
    "Qwen writes `<tool_call>` after `</think>`, and 1 < 2 [really]",
    'It opens with {"a": and never closes',
    '{"tag": "<think>"}',
  ])("is not seen in the honest answer %j", async (content) => {
    const { shown, answer } = await watch(content, { tools: [weather] });
    expect(answer.text).toBe(content);
    expect(shown.at(-1)).toBe(content);
  });
});
