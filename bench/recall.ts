import { pino } from "pino";
import { systemClock as clock } from "../src/core/clock.ts";
import { embedSome, nextDue } from "../src/memory/search/backlog.ts";
import { queryVector } from "../src/memory/search/embeddings.ts";
import { recall } from "../src/memory/search/recall.ts";
import { readBudgetSettings } from "../src/model/budget/settings.ts";
import { openAiModel } from "../src/model/client.ts";
import { readModelSettings } from "../src/model/settings.ts";
import { newId } from "../src/store/id.ts";
import { drawn, openCorpus, readSet, SETS } from "./support/corpus.ts";
import type { Figure, Options } from "./support/report.ts";

const LEAST = { English: 77, Chinese: 72 };
const OTHERS = { messages: 100_000, chats: 100 };

/** Everyday requests to an assistant, which the conversations do not answer. */
const UNRELATED = {
  English: `What is the capital of Australia? | How do I reverse a list in Python? | Translate "good morning" into French
    | What's 15% of 240? | Why is the staging database slow? | Write a regex that matches email addresses
    | Who invented the telephone? | Explain the difference between TCP and UDP | How many ounces are in a pound?
    | Draft a polite reminder about an unpaid invoice | Should we use Postgres or MySQL? | Thanks, that helps!
    | What does HTTP status 429 mean? | Convert 3pm Berlin to Tokyo time | How do I undo my last git commit?
    | Is a tomato a fruit? | Give me three names for a billing service | When does the SSL certificate expire?
    | What is our refund policy? | How far away is the moon?`,
  Chinese: `澳大利亚的首都是哪里？| 用 Python 怎么反转列表？| 把“早上好”翻译成法语 | 240 的百分之十五是多少？| 测试环境的数据库为什么这么慢？
    | 写一个匹配邮箱的正则表达式 | 电话是谁发明的？| 解释一下 TCP 和 UDP 的区别 | 一磅等于多少盎司？| 起草一封催付发票的邮件
    | 我们该用 Postgres 还是 MySQL？| 谢谢，很有帮助！| HTTP 429 是什么意思？| 柏林下午三点是东京几点？| 怎么撤销上一次 git 提交？
    | 番茄算水果吗？| 给计费服务起三个名字 | 证书什么时候过期？| 我们的退款政策是什么？| 月球离地球有多远？`,
};

const percent = (shares: number[]): number => (100 * shares.reduce((sum, share) => sum + share, 0)) / shares.length;

/** Evidence recall@10 among other chats: by words, and with the model in SAMOVAR_MODEL_EMBEDDING if that is set. */
export default async function evidenceRecall({ data }: Options): Promise<Figure[]> {
  if (!data) return [];
  const figures: Figure[] = [];
  for (const [language, set] of Object.entries(SETS)) {
    const { messages, questions } = readSet(data, set);
    const corpus = openCorpus();
    try {
      await corpus.load(messages);
      const vectorOf = await embedded(corpus.db);
      await corpus.load(drawn(messages, OTHERS.messages, (burst) => `other-${burst % OTHERS.chats}`));

      for (const [how, embed] of [["words", undefined], ...(vectorOf ? [["fused", vectorOf] as const] : [])] as const) {
        const found = async (chat: string, query: string, explicit: boolean) =>
          recall(corpus.db, await corpus.audienceOf(chat), [query], {
            limit: 10,
            now: clock.now(),
            explicit,
            vector: await embed?.(query),
          });
        const recalled = async (explicit: boolean): Promise<number> => {
          const shares = [];
          for (const { chat, question, evidence } of questions) {
            const posts = (await found(chat, question, explicit)).map(({ item }) => item.post);
            shares.push(evidence.filter((id) => posts.includes(id)).length / evidence.length);
          }
          return percent(shares);
        };
        const quiet = [];
        for (const chat of new Set(questions.map((question) => question.chat))) {
          for (const query of UNRELATED[language].split("|"))
            quiet.push(Number((await found(chat, query, false)).length === 0));
        }
        figures.push(
          { name: `${language}, ${how}, search`, unit: "%", value: await recalled(true), least: LEAST[language] },
          { name: `${language}, ${how}, each turn`, unit: "%", value: await recalled(false), least: 70 },
          { name: `${language}, ${how}, unrelated: no hit`, unit: "%", value: percent(quiet), least: 75 },
        );
      }
    } finally {
      await corpus.close();
    }
  }
  return figures;
}

/** Embeds what is stored so far, and returns the way to embed a query. */
async function embedded(db) {
  const budget = readBudgetSettings({}, {}, "UTC");
  const model = openAiModel(readModelSettings(process.env, {}), {
    db,
    clock,
    budget,
    redact: (text) => text,
    alarm: async () => {},
  });
  if (!model.embeds) return undefined;
  const deps = { db, clock, model };
  const log = pino({ level: "warn" });
  const step = (id = newId()) => ({
    key: id,
    run: { id, name: "bench" },
    origin: { event: id, chat: "bench" },
    signal: new AbortController().signal,
    log,
    trace() {},
  });
  for (let due = await nextDue(deps); due !== undefined; due = await nextDue(deps)) {
    if (due > clock.now()) throw new Error("The embedding model failed, or a budget ran out.");
    await embedSome(deps, step());
  }
  return async (query: string): Promise<Float32Array> => {
    const vector = await queryVector(deps, step(), query);
    if (!vector) throw new Error("The embedding model did not answer in time.");
    return vector;
  };
}
