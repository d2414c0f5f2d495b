import { setTimeout as sleep } from "node:timers/promises";
import { enable, HISTORY, openLivedIn } from "./support/history.ts";
import type { Figure } from "./support/report.ts";
import { talker } from "./support/talk.ts";

const CHATS = 500;
const MODEL_MS = 1000;
const ANSWER = "It is settled.";

/** How soon everyone is answered when many chats ask at once. */
export default async function crowd(): Promise<Figure[]> {
  const stage = await openLivedIn(HISTORY, { SAMOVAR_MODEL_CONCURRENCY: "0", SAMOVAR_DAILY_TOKENS: "100m" });
  const { telegram, model, people } = stage;
  const askers = Array.from({ length: CHATS }, (_, n) => telegram.person(`Asker${n}`));
  const groups = askers.map((asker, n) => telegram.group(`Group ${n}`, [people[0], asker]));
  const { question } = talker(2);
  const answers = () =>
    telegram.calls.filter(({ method, payload }) => method === "sendMessage" && payload.text === ANSWER);
  model.on("what did we say", () => sleep(MODEL_MS, ANSWER));
  try {
    await stage.start();
    await enable(stage, groups);
    await stage.start();

    const began = Date.now();
    for (const [n, group] of groups.entries()) void telegram.say(askers[n], group, `@bot ${question()}`);
    await stage.until(() => answers().length >= CHATS, { everyMs: 100 });
    // An answer enters the history in the transaction that puts it in the outbox.
    const [{ last }] = stage.query(`select max(stored_at) last from messages where text = '${ANSWER}'`);
    return [{ name: `Last of ${CHATS} answers in the outbox`, unit: "ms", value: last - began, limit: 4000 }];
  } finally {
    await stage.close();
  }
}
