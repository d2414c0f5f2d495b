import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { checkCitations, withoutRefs } from "../../src/agents/citing.ts";
import { parseJson } from "../../src/core/json.ts";
import { refOf } from "../../src/memory/refs.ts";
import { bracketed } from "../../src/model/json.ts";
import { splitReasoning } from "../../src/model/reasoning.ts";
import { Received } from "../../src/model/received.ts";
import { findToolText } from "../../src/model/tool-text.ts";
import { among, PATIENCE, runs, soup } from "./support.ts";

const MARKS = among(
  '<think>|</think>|</THINKING>|`|```|```json\n|{|}|[|]|"|"name":|"search",|"arguments":|<tool_call>|word',
);
const prose = soup(among("Yes|, |. |it is 3|中文"), "").map((text) => text.replaceAll(/[<`{[(【]/g, ""));
const object = fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 2 }));

describe("what a model writes", PATIENCE, () => {
  it("has its JSON found, whatever stands around it", () =>
    fc.assert(
      fc.property(prose, object, soup(MARKS), fc.nat(2), (before, value, after, indent) => {
        const json = JSON.stringify(value, null, indent);
        expect(bracketed(before + json + after, before.length)).toBe(json);
        expect(bracketed(json.slice(0, -1), 0)).toBeUndefined();
      }),
      runs(150),
    ));

  it("keeps its reasoning out of the answer, at every point of the stream", () =>
    fc.assert(
      fc.property(soup(MARKS.filter((mark) => mark !== "</think>")), prose, fc.nat(80), (thought, answer, cut) => {
        const whole = `<think>${thought}</think>${answer}`;
        expect(splitReasoning(whole)).toEqual({ text: answer.trim(), reasoning: thought, untagged: false });
        expect(answer.trim().startsWith(splitReasoning(whole.slice(0, "<think>".length + cut)).text)).toBe(true);
      }),
      runs(200),
    ));

  it("is seen to be a call, from where the call starts", () =>
    fc.assert(
      fc.property(prose, object, fc.constantFrom("", "```json\n"), soup(MARKS), (before, input, fence, after) => {
        const call = JSON.stringify({ name: "search", arguments: input });
        expect(findToolText(before, ["search"])).toBeUndefined();
        expect(findToolText(before + fence + call + after, ["search"])).toEqual({ at: before.length, certain: true });
        expect(findToolText(after, ["search"])?.at ?? 0).toBeLessThanOrEqual(after.length);
      }),
      runs(150),
    ));

  it("has its calls put together from any fragments", () =>
    fc.assert(
      fc.property(fc.array(object), fc.integer({ min: 1, max: 30 }), fc.boolean(), (inputs, size, numbered) => {
        const received = new Received();
        const calls = inputs.map((input, at) => ({ id: `c${at}`, name: "search", arguments: JSON.stringify(input) }));
        for (const [at, { id, name, arguments: whole }] of calls.entries()) {
          const add = (fragment) =>
            received.add({ choices: [{ delta: { tool_calls: [{ index: numbered ? at : 0, ...fragment }] } }] });
          add({ id, function: { name } });
          for (let from = 0; from < whole.length; from += size)
            add({ function: { arguments: whole.slice(from, from + size) } });
        }
        expect(received.toolCalls()).toEqual(calls);
      }),
      runs(50),
    ));

  it("cites only what was recalled, and shows no mark", () => {
    const evidence = ["one", "two", "three"].map((id) => ({ id, text: "" }));
    const refs = [...evidence, { id: "unknown" }].map(({ id }) => refOf(id));
    const mark = fc.tuple(
      fc.constantFrom("[]", "【】", "()"),
      fc.subarray(refs, { minLength: 1 }),
      fc.constantFrom(", ", "、", ""),
    );
    fc.assert(
      fc.property(fc.array(fc.tuple(prose, mark)), (parts) => {
        const answer = parts
          .map(([words, [[open, close], some, comma]]) => words + open + some.join(comma) + close)
          .join("");
        const { text, used } = checkCitations(answer, evidence, "");
        expect(new Set(used)).toEqual(new Set(evidence.filter(({ id }) => answer.includes(refOf(id)))));
        for (const ref of refs) expect(text + withoutRefs(answer)).not.toContain(ref);
      }),
      runs(100),
    );
  });

  it("is no JSON once it is nested deeply enough to overflow a stack", () => {
    const nested = (depth) => `${"[".repeat(depth)}${"]".repeat(depth)}`;
    expect(parseJson(nested(200))).toHaveLength(1);
    for (const depth of [201, 100_000]) {
      expect(parseJson(nested(depth))).toBeUndefined();
      expect(findToolText(`{"function":${nested(depth)}}`, [])).toBeUndefined();
    }
  });
});
