import { DAY } from "../../../src/core/clock.ts";
import { dayOf } from "../../../src/core/time.ts";
import { crew, specialistOf, task, write } from "../../support/crew.ts";
import { refIn } from "../../support/memory.ts";
import { call, script } from "../../support/scripts.ts";
import { asking, scriptTable, seatOf } from "../../support/table.ts";

const REASONS = {
  Architect: "部件越少，以后的选择就越多。",
  Operator: "备份只是复制一个文件，谁都能演练。",
  Product: "本周上线比调优更能让我们学到东西。",
  Sceptic: "还没有人在真实负载下测过并发写入。",
};

/** The words that a digest's point comes from, its kind, and the point in each language. */
const POINTS = [
  ["计费还没好", "decision", null, { en: "The launch waits for billing", zh: "发布要等计费完成" }],
  ["写完新闻稿", "step", "赵敏", { en: "Write the press release", zh: "写新闻稿" }],
  ["Acme contract", "step", "Max", { en: "Renew Acme in April", zh: "四月续签 Acme" }],
  ["pricing page", "question", null, { en: "Who owns the pricing page?", zh: "定价页由谁负责？" }],
] as const;

/** A good model for this one week. It writes in the language that it is asked in, so any other is the bot's own. */
export function scriptWeek({ model, clock }) {
  const structured = (name, answer) => model.on(asking(name), (request) => ({ json: answer(request) }));

  /** Searches in the other office's language, and cites what comes back. */
  function lookingUp(cue, query, answer, words) {
    model.on(
      ({ schema, body }) => !schema && body.messages.findLast(({ role }) => role === "user").content.includes(cue),
      (request) =>
        request.body.messages.at(-1).role === "tool"
          ? `${answer} [${refIn({ prompt: request.last }, words)}]`
          : { toolCalls: [call("search", { query })] },
    );
  }
  lookingUp("when do we launch", "发布", "On 17 March.", "决定 3 月 17 日");
  lookingUp("still 17 March", "发布", "No, it has moved to 24 March.", "决定 3 月 24 日");
  lookingUp("什么时候续签", "Acme contract", "四月续签。", "renews in April");
  structured("translation", ({ last }) => ({
    translations: JSON.parse(last).map((text) =>
      text.includes("Acme") ? "Acme 合同四月续签" : `We launch on ${/(\d+) 日/.exec(text)?.[1] ?? 17} March`,
    ),
  }));

  script(model, "salary", call("search", { query: "王磊 期望薪资" }), "I know nothing of that here.");
  script(model, "chairs", call("order", { what: "forty chairs" }), "They are ordered.");
  script(model, "椅子", call("order", { what: "四十把椅子" }), "好，椅子先不订。");
  script(model, "白板", call("order", { what: "一块白板" }), "没有人批准，所以白板没有订。");
  script(model, "note that", call("command", { line: "note venue: the boathouse" }), "It is in the notes.");
  model.on(/有什么安排/, "今天没有安排。");

  structured("digest", ({ prompt, last }) => ({
    points: POINTS.flatMap(([words, kind, who, text]) => {
      const line =
        last.split("\n").findIndex((one) => one.includes(words) || one.includes(text.en) || one.includes(text.zh)) + 1;
      return line ? { line, kind, who, on: null, text: prompt.includes("in Chinese") ? text.zh : text.en } : [];
    }),
  }));
  structured("session_log", ({ last }) => ({
    summary: "…",
    decisions: [],
    openQuestions: [],
    nextSteps: last.includes("明天交新闻稿")
      ? [{ text: "交新闻稿", owner: "赵敏", due: dayOf(clock.now() + DAY, "Asia/Shanghai") }]
      : [],
  }));

  scriptTable(model, {
    frame: () => ({ question: "服务该用哪个数据库？" }),
    opening: (request) => ({
      reasons: REASONS[seatOf(request)],
      risk: "上线时写入争用。",
      wouldChange: "每秒写入超过五百次",
    }),
    summary: () => ({ why: "运维更简单。", wouldChange: "需要第二台服务器", nextStep: "压测写入" }),
  });

  const writers = crew({
    contract: { team: "writing", goal: "A launch note", nonGoals: ["a price list"], stopWhen: "it names the date" },
    tasks: [task("Draft the note", ["note.md"], { specialist: "writer", criteria: ["It fits one page"] })],
    work: { "Your task: Draft": [write("note.md", "We launch on 24 March.")] },
  });
  model.on((request) => ["contract", "plan", "review"].includes(request.schema) || specialistOf(request), writers);
}
