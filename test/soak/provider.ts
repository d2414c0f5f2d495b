import { setTimeout as sleep } from "node:timers/promises";
import type { ModelRequest } from "../fakes/model.ts";
import { asking } from "../support/table.ts";
import { understand } from "./answers.ts";
import { diceFor } from "./dice.ts";
import { outagesOf, type SoakRecord } from "./record.ts";

const FAULTS = {
  429: () => ({ status: 429, retryAfter: 1 }),
  500: () => ({ status: 500 }),
  stall: () => ({ chunks: ["Let me", new Promise(() => {})] }),
  "cut stream": () => ({ chunks: ["Let me"], cut: true }),
  "reset stream": () => ({ chunks: ["Let me"], cut: "reset" }),
};
const FAULTY = 0.12;
/** The share of calls that fail until the bot gives up. */
const DOOMED = 0.02;

/** The most that a provider could bill: a token for each byte that it read, and all that it was allowed to write. */
const dearest = ({ prompt, body }: ModelRequest) => ({
  prompt_tokens: Buffer.byteLength(prompt + JSON.stringify(body.tools?.map((tool) => tool.function) ?? "")),
  completion_tokens: body.max_completion_tokens,
});

/** Makes a fake model slow and unreliable, and has it keep its own bills. */
export function provide(record: SoakRecord, model) {
  // Nothing that is said under a plan or a delivery asks for a change to it.
  model.on(asking("intent"), { json: { wants: "nothing" } });
  model.on(understand, async (request: ModelRequest) => {
    const { tag, name, phase, script } = understand(request);
    const attempt = record.calls.filter((call) => call.tag === tag && call.name === name).length;
    const dice = diceFor(record.seed, `${tag} ${name} ${attempt}`);
    const doomed = diceFor(record.seed, `${tag} ${name}`).chance(DOOMED) && outagesOf(record, tag) === 0;
    const fault = record.storm && (doomed ? "500" : dice.chance(FAULTY) && dice.pick(Object.keys(FAULTS)));
    const failed = () => Boolean(fault) || request.aborted;
    record.calls.push({ tag, name, phase, life: record.life, failed, at: request.at });
    record.moments.emit("model asked");
    if (fault) {
      record.count(`model fault: ${fault}`);
      return FAULTS[fault]();
    }

    // The bill stands whether or not the bot lives to read the answer.
    const { purse } = record.jobs.get(tag);
    const usage = purse && dearest(request);
    if (purse) {
      purse.billed += usage.prompt_tokens + usage.completion_tokens;
      record.moments.emit("budget spent");
    }
    await sleep(dice.upTo(150));
    // A pause of this length makes the bot show a draft.
    const pause = script.text && dice.chance(0.2) && sleep(900);
    void Promise.resolve(pause).then(() => setImmediate(() => record.moments.emit("model answered")));
    return { ...script, usage, chunks: pause ? [script.text.slice(0, 5), pause, script.text.slice(5)] : undefined };
  });
}
