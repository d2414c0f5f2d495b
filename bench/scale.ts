import { inArray } from "drizzle-orm";
import { recall } from "../src/memory/search/recall.ts";
import { chats } from "../src/store/schema/people.ts";
import { drawn, openCorpus, readSet, SETS } from "./support/corpus.ts";
import type { Figure, Options } from "./support/report.ts";

const MESSAGES = 1_000_000;
const CHATS = 1000;
const OPEN_GROUPS = 50;
const SEARCHES = 600;
const WARM_UP = 300;

/** A tenth of all talk is in one chat, and the others have about 900 messages each. */
const chatOf = (burst: number): string => (burst % 10 === 0 ? "large" : `chat-${burst % (CHATS - 1)}`);

/** How long a search takes among a million messages. */
export default async function scale({ data }: Options): Promise<Figure[]> {
  if (!data) return [];
  const figures: Figure[] = [];
  for (const [language, set] of Object.entries(SETS)) {
    const { messages, questions } = readSet(data, set);
    const corpus = openCorpus();
    try {
      await corpus.load(drawn(messages, MESSAGES, chatOf));
      const open = Array.from({ length: OPEN_GROUPS }, (_, n) => `chat-${SEARCHES + n}`);
      await corpus.db.update(chats).set({ kind: "open" }).where(inArray(chats.id, open));

      async function p95(name: string, chatAt: (n: number) => string, explicit: boolean, limit: number): Promise<void> {
        const times = [];
        let found = 0;
        for (let n = 0; n < SEARCHES; n++) {
          const audience = await corpus.audienceOf(chatAt(n));
          const start = performance.now();
          const hits = await recall(corpus.db, audience, [questions[(n * 7) % questions.length].question], {
            limit: 10,
            now: Date.now(),
            explicit,
          });
          times.push(performance.now() - start);
          found += Number(hits.length > 0);
        }
        if (found < SEARCHES / 2) throw new Error(`Most searches found nothing: ${name}.`);
        const value = times.sort((a, b) => a - b)[Math.floor(SEARCHES * 0.95)];
        figures.push({ name: `${language}, ${name}`, unit: "ms", value, limit });
      }
      // A bot's code is long since compiled. These chats are not searched again, so no page is read in advance.
      for (let n = 0; n < WARM_UP; n++) {
        const audience = await corpus.audienceOf(`chat-${CHATS - 2 - n}`);
        await recall(corpus.db, audience, [questions[n % questions.length].question], {
          limit: 10,
          now: Date.now(),
          explicit: true,
        });
      }
      await p95("ordinary chat, p95", (n) => `chat-${n}`, true, 10);
      await p95("the same, each turn, p95", (n) => `chat-${n}`, false, 10);
      await p95("chat of 100,000, p95", () => "large", true, 30);
      await p95(`${OPEN_GROUPS} open groups, p95`, () => open[0], true, 100);
    } finally {
      await corpus.close();
    }
  }
  return figures;
}
