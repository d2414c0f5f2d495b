import { onTestFinished } from "vitest";
import { readBudgetSettings } from "../../src/model/budget/settings.ts";
import { openAiModel } from "../../src/model/client.ts";
import { modelFile, readModelSettings } from "../../src/model/settings.ts";
import { modelCalls } from "../../src/store/schema/model.ts";
import { fakeModel } from "../fakes/model.ts";
import { testClock } from "../support/clock.ts";
import { testLog } from "../support/log.ts";
import { tempDb } from "../support/store.ts";

export async function provider(options?) {
  const fake = await fakeModel(options);
  onTestFinished(fake.close);
  return fake;
}

/** The real client on a real database. Waits between attempts are noted and skipped, unless `patient`. */
export function client(env, { file = {}, db = tempDb(), patient = false } = {}) {
  const settings = readModelSettings(env, modelFile.parse(file));
  const clock = testClock();
  const waits = [];
  const sleep = async (ms, signal) => {
    const isDeadline = ms === settings.timeoutMs;
    if (!isDeadline) waits.push(ms);
    if (isDeadline || patient) await clock.sleep(ms, signal);
  };
  const model = openAiModel(settings, {
    db,
    clock: { now: clock.now, sleep },
    budget: readBudgetSettings(env, {}, "UTC"),
    alarm: async () => {},
    redact: (text) => text,
  });
  return {
    model,
    db,
    clock,
    waits,
    rows: () => db.select().from(modelCalls).orderBy(modelCalls.id),
    ask: (text, more = {}, step = testStep()) => model.chat(step, { ...question(text), ...more }),
  };
}

export async function setUp(env = {}, options?) {
  const fake = await provider();
  return { fake, ...client({ ...fake.env, ...env }, options) };
}

export const question = (text) => ({ tier: "default", maxTokens: 100, messages: [{ role: "user", text }] });

export function testStep(origin = {}) {
  const controller = new AbortController();
  const traces = [];
  return {
    key: "run-1/0",
    run: { id: "run-1", name: "turn" },
    origin: { event: "event-1", chat: "telegram:-100", person: "telegram:42", ...origin },
    signal: controller.signal,
    ...testLog(),
    trace: (fields) => traces.push(fields),
    traces,
    stop: () => controller.abort(new Error("stopped")),
  };
}

/** A promise that the test settles. */
export function gate() {
  let open: () => void;
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  return { opened, open };
}

export const never = new Promise<never>(() => {});

export const troubleOf = (call) =>
  call.then(
    (answer) => ({ unexpectedAnswer: answer }),
    (error) => error.trouble ?? error,
  );

export const weather = {
  name: "weather",
  description: "The weather in a city",
  parameters: { type: "object", properties: { city: { type: "string" } }, required: ["city"] },
};
