import { describe, expect, it } from "vitest";
import { z } from "zod";
import { question, setUp, testStep, troubleOf } from "./harness.ts";

const vote = z.object({ choice: z.enum(["yes", "no"]), why: z.string().min(1) });
const yes = { choice: "yes", why: "It is cheap." };

async function voting(env?, options?) {
  const { fake, model } = await setUp(env, options);
  return {
    fake,
    ask: (schema = vote) => model.structured(testStep(), { ...question("Vote"), name: "a vote", schema }),
  };
}

describe("a structured answer", () => {
  it("is asked for with a schema that strict mode accepts", async () => {
    const { fake, ask } = await voting();
    const branch = z.object({
      get branches() {
        return z.array(branch);
      },
    });
    const schema = z.object({
      title: z.string().min(1).max(80).describe("A headline"),
      count: z.int().positive(),
      tags: z.array(z.string()).min(1),
      mail: z.email().optional(),
      size: z.number().default(3),
      owner: z.string().nullable(),
      step: z.discriminatedUnion("do", [z.object({ do: z.literal("wait") }), z.object({ do: z.literal("go") })]),
      either: z.union([z.object({ note: z.string().optional() }), z.number()]),
      tree: branch,
    });
    expect(await ask(schema)).toEqual({
      title: "OK.",
      count: 1,
      tags: ["OK."],
      size: 3,
      owner: null,
      step: { do: "wait" },
      either: {},
      tree: { branches: [] },
    });
    expect(fake.requests).toMatchObject([{ schema: "a_vote", prompt: "Vote" }]);
    expect(fake.requests[0].body.response_format.json_schema).toMatchObject({
      strict: true,
      schema: { properties: { title: { description: "A headline (minLength: 1) (maxLength: 80)" } } },
    });
  });

  it("does without strict mode for a schema that it cannot express", async () => {
    const { fake, ask } = await voting();
    fake.on("Vote", { json: { scores: { ira: 2 } } });
    expect(await ask(z.object({ scores: z.record(z.string(), z.number()) }))).toEqual({ scores: { ira: 2 } });
    expect(fake.requests[0].body.response_format.json_schema.strict).toBe(false);
  });

  it("may be something other than an object", async () => {
    const { ask } = await voting();
    expect(await ask(z.array(z.enum(["a"])).length(2))).toEqual(["a", "a"]);
  });

  it("is found among reasoning, prose and code fences", async () => {
    const { fake, ask } = await voting();
    fake.on("Vote", `<think>{"choice": "no"}</think>Sure {name}:\n\`\`\`json\n${JSON.stringify(yes)}\n\`\`\`\nDone.`);
    expect(await ask()).toEqual(yes);
  });

  it.each([
    [{ json: { choice: "maybe", why: "Hm." } }, "at choice"],
    [{ text: "Yes!" }, "not valid JSON"],
    [{ text: '{"choice": "yes", "why": "It', finish: "length" }, "cut off"],
  ])("is repaired after %j, with the problem shown", async (answer, problem) => {
    const { fake, ask } = await voting();
    fake.on("Vote", answer);
    fake.on(problem, { json: yes });
    expect(await ask()).toEqual(yes);
    expect(fake.requests[1].body.messages.map(({ role }) => role)).toEqual(["user", "assistant", "user"]);
  });

  it.each(["{}", ""])("is a bad answer after %j twice", async (text) => {
    const { fake, ask } = await voting();
    fake.on(() => true, text);
    expect(await troubleOf(ask())).toEqual({ kind: "badAnswer" });
    expect(fake.requests).toHaveLength(2);
  });

  it.each([
    ["deepseek", "json_object"],
    ["llama.cpp", "json_schema"],
  ])("has its schema in the prompt for %s", async (preset, type) => {
    const { fake, ask } = await voting({ SAMOVAR_PROVIDER: preset });
    fake.on("Vote", { json: yes });
    expect(await ask()).toEqual(yes);
    expect(fake.requests[0].body.response_format.type).toBe(type);
    expect(fake.lastPrompt).toContain('"enum":["yes","no"]');
  });
});
