import { taskRun } from "../agents/chat.ts";
import { compare } from "../agents/compare.ts";
import type { ReadPage } from "../agents/pages.ts";
import { question } from "../agents/question.ts";
import { assignment } from "../agents/specialist.ts";
import { dailyNotices } from "../automation/daily-notices.ts";
import { forget, retain } from "../automation/forgetting.ts";
import { ruleRun } from "../automation/rules/acting.ts";
import { job, reminder } from "../automation/schedules/job.ts";
import { dailyBackup, weeklyAudit } from "../automation/upkeep.ts";
import { consider } from "../gateway/attention.ts";
import { briefing } from "../gateway/briefing.ts";
import { clickTurn } from "../gateway/click.ts";
import { commandTurn } from "../gateway/command.ts";
import { heldTurn } from "../gateway/flood.ts";
import type { Gateway } from "../gateway/gateway.ts";
import { turn } from "../gateway/turn.ts";
import { welcome } from "../gateway/welcome.ts";
import { embeddingWorkflows } from "../memory/search/embeddings.ts";
import type { Workflow } from "../runs/port.ts";
import { audit } from "../workflows/audit/audit.ts";
import { digest } from "../workflows/digest/digest.ts";
import { distil } from "../workflows/distil/distil.ts";
import { nightlyDistil } from "../workflows/distil/nightly.ts";
import { fetchPast } from "../workflows/distil/past.ts";
import { goal } from "../workflows/goal/goal.ts";
import { repeatedly } from "../workflows/goal/loop.ts";
import { interview } from "../workflows/interview.ts";
import { learn } from "../workflows/learn.ts";
import { draftSkill } from "../workflows/learning/drafting.ts";
import { reflect, strengthen } from "../workflows/learning/reflect.ts";
import { overview } from "../workflows/overview.ts";
import { postmortem } from "../workflows/postmortem/postmortem.ts";
import { anotherRound } from "../workflows/roundtable/another-round.ts";
import { ask } from "../workflows/roundtable/ask.ts";
import { roundtable } from "../workflows/roundtable/roundtable.ts";
import { publication, revision } from "../workflows/sprint/afterwards.ts";
import { sprint } from "../workflows/sprint/sprint.ts";
import { standup, standupUpdate } from "../workflows/standup.ts";
import type { Settings } from "./settings.ts";

/** The workflows that a `SKILL.md` may bind to. */
const FOR_SKILLS: Record<string, (gateway: Gateway, readPage: ReadPage) => Workflow> = {
  roundtable,
  ask,
  sprint,
  goal,
  loop: repeatedly,
  reminder,
  distil,
  audit,
  postmortem,
  learn,
  overview,
  standup,
  interview,
  digest: (gateway) => digest(gateway, false),
  catchup: (gateway) => digest(gateway, true),
};

export const SKILL_WORKFLOWS = Object.keys(FOR_SKILLS);

/** These names are stored with every run. See `Workflow` before changing a workflow's steps. */
export function workflowsOf(
  gateway: Gateway,
  readPage: ReadPage,
  { home, traceDays }: Settings,
): Record<string, Workflow> {
  const makers: typeof FOR_SKILLS = {
    ...FOR_SKILLS,
    // Messages and clicks
    turn,
    task: taskRun,
    command: commandTurn,
    click: clickTurn,
    held: heldTurn,
    consider,
    welcome,
    briefing,

    // Parts and sequels of skills
    question,
    assignment,
    round: anotherRound,
    revision,
    publication,
    "standup-update": standupUpdate,

    // Learning
    compare,
    past: fetchPast,
    reflect,
    strengthen,
    "draft-skill": draftSkill,

    // Schedules, rules and upkeep
    job,
    rule: ruleRun,
    "nightly-distil": nightlyDistil,
    "weekly-audit": weeklyAudit,
    "daily-notices": dailyNotices,
    forget: () => forget(gateway, home),
    retain: () => retain(gateway, traceDays),
    backup: () => dailyBackup(gateway, home),
  };
  return {
    ...embeddingWorkflows(gateway),
    ...Object.fromEntries(Object.entries(makers).map(([name, make]) => [name, make(gateway, readPage)])),
  };
}
