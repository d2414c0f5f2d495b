import { setTimeout as sleep } from "node:timers/promises";
import { skillText, writeFiles } from "../test/support/skills.ts";
import type { Figure } from "./support/report.ts";
import { openStage } from "./support/stage.ts";

const SKILLS = 200;
const DROPS = 10;
const MESSAGES = 500;
const LINE = "The launch date depends on the migration, so let us check the numbers again.";

/** What 200 installed skills add to a request, and how soon one more is usable. */
export default async function skills(): Promise<Figure[]> {
  const stage = await openStage("samovar");
  const { telegram, people, group, home } = stage;
  const install = (name: string) =>
    writeFiles(home, {
      [`skills/${name}/SKILL.md`]: skillText(name, `Follow ${name}.`, { description: `${name}. ${LINE.repeat(4)}` }),
    });
  try {
    for (let n = 0; n < SKILLS; n++) install(`skill-${n}`);
    await stage.start();
    for (let n = 0; n < MESSAGES; n++) await telegram.say(people[n % people.length], group, LINE);
    await telegram.acknowledged();
    const { request } = await stage.ask("@bot what did we settle on for the launch date?");
    if (!request.prompt.includes("skill-0")) throw new Error("The request names none of the skills.");

    const waits = [];
    for (let n = 0; n < DROPS; n++) {
      // The folder is looked at once a second, so each drop falls on another part of that second.
      await sleep(n * 100);
      const began = performance.now();
      install(`new-${n}`);
      while (!(await stage.ask(`@bot /new-${n}`)).request?.prompt.includes(`Follow new-${n}.`)) await sleep(100);
      waits.push(performance.now() - began);
    }
    return [
      { name: "Request with 200 skills", unit: "KB", value: request.bytes / 1000, limit: 8 },
      { name: "Dropped folder to its first answer, slowest", unit: "ms", value: Math.max(...waits), limit: 2000 },
    ];
  } finally {
    await stage.close();
  }
}
