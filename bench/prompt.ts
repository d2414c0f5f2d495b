import { openLivedIn } from "./support/history.ts";
import type { Figure } from "./support/report.ts";
import { talker } from "./support/talk.ts";

const MESSAGES = 500;
const NOTES = 20;
const QUESTIONS = 20;
const TALK = {
  English: {
    line: (n: number) => `On item ${n}: the launch date depends on the migration, so let us check the numbers again.`,
    questions: ["hi", "what did we settle on for the launch date?", "can you remind me, or make a digest?"],
  },
  Chinese: {
    line: (n: number) => `关于第 ${n} 项：发布日期取决于数据迁移的进度，我们最好再核对一遍数字。`,
    questions: ["你好", "发布日期最后定在哪天？", "数据迁移的进度怎么样？"],
  },
};

/** The requests for short questions that each open a session in a busy group. */
export default async function prompt(): Promise<Figure[]> {
  const figures: Figure[] = [];
  const openings = new Set<string>();
  for (const [language, { line, questions }] of Object.entries(TALK)) {
    const stage = await openLivedIn();
    const { telegram, people, group } = stage;
    try {
      await stage.start();
      for (let n = 0; n < NOTES; n++) await stage.ask(`/note launch ${n}: ${line(n)}`);
      const sizes = [];
      for (const question of [...questions, ...Array.from({ length: QUESTIONS }, talker(2).question)]) {
        await stage.ask("/new");
        for (let n = 0; n < MESSAGES; n++) await telegram.say(people[n % people.length], group, line(n));
        await telegram.acknowledged();
        await stage.ask(`@bot ${question}`);
        const { prompt, bytes, body } = stage.model.requests.findLast(({ last }) => last.includes(question));
        if (!prompt.includes(line(MESSAGES - 1))) throw new Error("The request lacks the group's talk.");
        sizes.push(bytes / 1000);
        openings.add(JSON.stringify([body.messages[0], body.tools]));
      }
      figures.push({ name: `Largest request, ${language}`, unit: "KB", value: Math.max(...sizes), limit: 6 });
    } finally {
      await stage.close();
    }
  }
  return [...figures, { name: "Instructions and tool schemas", unit: "forms", value: openings.size, limit: 1 }];
}
