import { code } from "../markdown/write.ts";
import { access } from "./access.ts";
import { admin } from "./admin.ts";
import { approvals } from "./approvals.ts";
import { interview, standup } from "./asking.ts";
import { budget } from "./budget.ts";
import type { Language, Manner } from "./catalogue.ts";
import { commands, help } from "./commands.ts";
import { control, linking } from "./control.ts";
import { digest } from "./digest.ts";
import { audit, cases, distil, postmortem } from "./evidence.ts";
import { facts, instructions, recall } from "./facts.ts";
import { goal, loop } from "./goal.ts";
import { groups } from "./groups.ts";
import { health } from "./health.ts";
import { lessons } from "./lessons.ts";
import { memory } from "./memory.ts";
import { roundtable } from "./roundtable.ts";
import { rules, schedules } from "./schedules.ts";
import { settings } from "./settings.ts";
import { shipped } from "./shipped.ts";
import { skills } from "./skills.ts";
import { sprint } from "./sprint.ts";
import { tools } from "./tools.ts";
import { trouble } from "./trouble.ts";
import { turn } from "./turn.ts";
import { why } from "./why.ts";
import { work } from "./work.ts";

const topics = {
  access,
  admin,
  approvals,
  budget,
  tools,
  commands,
  groups,
  help,
  memory,
  roundtable,
  settings,
  trouble,
  turn,
  why,
  facts,
  recall,
  instructions,
  control,
  linking,
  distil,
  audit,
  postmortem,
  cases,
  work,
  sprint,
  schedules,
  rules,
  digest,
  goal,
  loop,
  skills,
  lessons,
  standup,
  interview,
  health,
  shipped,
};

/** Every message of the bot's own, in one language. A string is plain text; `Text` is Markdown. */
export type Words = { [Topic in keyof typeof topics]: ReturnType<(typeof topics)[Topic]["en"]> };

export function wordsIn(language: Language, commandPrefix: string, handle: string): Words {
  const manner: Manner = {
    cmd: (line) => code(`${commandPrefix}${line}`),
    mention: (rest) => code(rest ? `${handle} ${rest}` : handle),
  };
  return Object.fromEntries(Object.entries(topics).map(([name, topic]) => [name, topic[language](manner)])) as Words;
}
