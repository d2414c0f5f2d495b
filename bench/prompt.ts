import type { Figure } from "./support/report.ts";
import { openStage } from "./support/stage.ts";

const MESSAGES = 500;
const NOTES = 20;
const TALK = {
  English: {
    line: (n: number) => `On item ${n}: the launch date depends on the migration, so let us check the numbers again.`,
    question: "what did we settle on for the launch date?",
  },
  Chinese: {
    line: (n: number) => `关于第 ${n} 项：发布日期取决于数据迁移的进度，我们最好再核对一遍数字。`,
    question: "发布日期最后定在哪天？",
  },
};

/** The size of the request for a short question that opens a session in a busy group. */
export default async function prompt(): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const [language, { line, question }] of Object.entries(TALK)) {
    const stage = await openStage("samovar");
    const { telegram, people, group } = stage;
    try {
      await stage.start();
      for (let n = 0; n < NOTES; n++) await stage.ask(`/note launch ${n}: ${line(n)}`);
      for (let n = 0; n < MESSAGES; n++) await telegram.say(people[n % people.length], group, line(n));
      await telegram.acknowledged();
      const { request } = await stage.ask(`@bot ${question}`);
      if (!request?.prompt.includes(line(MESSAGES - 1))) throw new Error("The request lacks the group's talk.");
      figures.push({ name: `Request in a busy group, ${language}`, unit: "KB", value: request.bytes / 1000, limit: 6 });
    } finally {
      await stage.close();
    }
  }
  return figures;
}
