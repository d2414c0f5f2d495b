import { systemClock as clock } from "../src/core/clock.ts";
import { recall } from "../src/memory/search/recall.ts";
import { openPostgres } from "../src/store/postgres/store.ts";
import { newDatabase, startPostgres } from "../test/support/postgres.ts";
import { corpusIn, drawn, openCorpus, readSet, SETS } from "./support/corpus.ts";
import { type Figure, type Finding, median, type Options } from "./support/report.ts";

const OTHERS = { messages: 100_000, chats: 100 };

/** Evidence recall@10 by words, as in `recall`, on SQLite and on Postgres. */
export default async function recallOnBoth({ data }: Options): Promise<(Figure | Finding)[]> {
  if (!data) return [];
  const figures: (Figure | Finding)[] = [];
  const server = await startPostgres();
  try {
    for (const [language, name] of Object.entries(SETS)) {
      const set = readSet(data, name);
      const store = await openPostgres(newDatabase(server.url));
      const sqlite = await measure(openCorpus(), set);
      const postgres = await measure({ ...corpusIn(store.db), close: store.close }, set);
      const lineOf = ({ percent, ms, perSecond }) =>
        `${percent.toFixed(1)}%, ${ms.toFixed(1)} ms a search, ${perSecond.toFixed(0)} imported a second`;
      const alike = sqlite.hits.filter((hits, at) => hits === postgres.hits[at]).length;
      figures.push(
        { name: `${language}, SQLite`, found: lineOf(sqlite) },
        { name: `${language}, Postgres`, found: lineOf(postgres) },
        {
          name: `${language}, the same hits in the same order`,
          found: `${alike} of ${set.questions.length} questions`,
        },
        {
          name: `${language}, difference`,
          unit: "points",
          value: Math.abs(sqlite.percent - postgres.percent),
          limit: 2,
        },
      );
    }
    return figures;
  } finally {
    await server.close();
  }
}

async function measure(corpus, { messages, questions }: ReturnType<typeof readSet>) {
  try {
    const loading = performance.now();
    await corpus.load(messages);
    await corpus.load(drawn(messages, OTHERS.messages, (burst) => `other-${burst % OTHERS.chats}`));
    const perSecond = ((messages.length + OTHERS.messages) * 1000) / (performance.now() - loading);
    const [hits, times] = [[], []];
    let sum = 0;
    for (const { chat, question, evidence } of questions) {
      const [audience, began] = [await corpus.audienceOf(chat), performance.now()];
      const found = await recall(corpus.db, audience, [question], { limit: 10, now: clock.now(), explicit: true });
      times.push(performance.now() - began);
      const posts = found.map(({ item }) => item.post);
      hits.push(posts.join());
      sum += evidence.filter((id) => posts.includes(id)).length / evidence.length;
    }
    return { percent: (100 * sum) / questions.length, hits, ms: median(times), perSecond };
  } finally {
    await corpus.close();
  }
}
