import { setTimeout as sleep } from "node:timers/promises";
import { type Figure, median } from "./support/report.ts";
import { openStage } from "./support/stage.ts";

const CALL_MS = 1000;
const SITTINGS = 5;

const FRAME = {
  question: "Which database should the billing service use?",
  options: ["Postgres", "SQLite"],
  facts: [],
  panel: [],
  clarity: "clear",
  ask: "",
};
/** They differ and are specific, so nobody is asked twice, and they disagree, so there is a challenge. */
const OPENINGS = {
  Architect: ["Postgres", "Three services will write invoices, and one file cannot serve several machines."],
  Finance: ["SQLite", "A managed cluster costs 400 dollars a month, which ninety customers never pay back."],
  Operator: ["Postgres", "Point-in-time recovery and failover are tested tools when the pager rings at night."],
  Product: ["SQLite", "We could ship next week and learn whether anybody wants usage pricing."],
  Sceptic: ["Postgres", "Nobody has measured peak load, and migrating money later is the expensive mistake."],
};
const TABLE = Object.keys(OPENINGS);
/** The frame, an opening and a challenge for each seat, and the summary. */
const CALLS = 2 + 2 * TABLE.length;

function answerTo({ schema, prompt }: { schema?: string; prompt: string }) {
  if (schema === "frame") return FRAME;
  if (schema === "summary")
    return { why: "Several writers.", wouldChange: "One writer.", nextStep: "Price a cluster." };
  const [option, reasons] = OPENINGS[TABLE.find((name) => prompt.includes(`You are ${name},`))];
  return schema === "opening"
    ? { reasons, option, risk: "The load forecast is wrong.", confidence: "high", wouldChange: "A load test." }
    : { answer: reasons, convincedBy: null, option, confidence: "high" };
}

/** From the command entering Telegram to the result's card reaching it, on a bot that has just started. */
async function sitting(): Promise<number> {
  const { telegram, model, people, group, ...stage } = await openStage("samovar");
  model.on(
    () => true,
    (request) => sleep(CALL_MS, { json: answerTo(request) }),
  );
  try {
    await stage.start();
    await stage.ask("/help");
    await telegram.polling();
    const began = performance.now();
    await telegram.say(people[0], group, `/roundtable with ${TABLE.join(", ")}: Postgres or SQLite for billing?`);
    const card = await stage.until(() => telegram.calls.find((call) => JSON.stringify(call).includes('"Adopt"')));
    if (model.requests.length !== CALLS) throw new Error(`It took ${model.requests.length} calls, not ${CALLS}.`);
    return card.time - began;
  } finally {
    await stage.close();
  }
}

/** A roundtable has four stages in a row, so four times one call is the least that it can take. */
export default async function roundtable(): Promise<Figure[]> {
  const times: number[] = [];
  for (let n = 0; n < SITTINGS; n++) times.push(await sitting());
  return [{ name: "Roundtable of five, median", unit: "ms", value: median(times), floor: CALL_MS, limit: 4.3 }];
}
