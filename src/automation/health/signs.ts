import { and, desc, eq, inArray } from "drizzle-orm";
import type { Library } from "../../agents/library.ts";
import type { Services } from "../../agents/services.ts";
import { skillsFor } from "../../agents/skills/finding.ts";
import type { Skill } from "../../agents/skills/skill.ts";
import { asWork } from "../../memory/works.ts";
import { OPERATOR } from "../../people/audience.ts";
import type { Db } from "../../store/db.ts";
import { works } from "../../store/schema/knowledge.ts";
import { failures, skillRuns } from "../../store/schema/learning.ts";
import { modelCalls } from "../../store/schema/model.ts";
import { valuesUnder, writeValue } from "../../store/values.ts";
import { rejectionRates } from "../../tools/approvals/records.ts";
import type { ToolHook } from "../../tools/hooks.ts";
import type { Tool } from "../../tools/tool.ts";
import { present, tally } from "../../workflows/roundtable/minutes.ts";
import { inWeek, WEEK } from "./measures.ts";

/** How often something must have happened before it says anything. */
const ENOUGH = { approvals: 10, tables: 5, criticised: 5 };
const USED = "used tool ";

/** Traces do not last, so each tool's first use is noted apart from them. */
export const toolUseHook = ({ db }: Services): ToolHook => ({
  name: "health",
  async after({ tool }) {
    await writeValue(db, USED + tool, "");
    return undefined;
  },
});

export async function unusedTools(db: Db, tools: Tool[]): Promise<string[]> {
  const used = await valuesUnder(db, USED);
  return tools.map(({ name }) => name).filter((name) => !used.has(name));
}

export async function unusedSkills(db: Db, skills: Skill[]): Promise<string[]> {
  const used = await db.selectDistinct({ skill: skillRuns.skill }).from(skillRuns);
  return skills.flatMap(({ name, unlisted }) => (unlisted || used.some(({ skill }) => skill === name) ? [] : name));
}

export const neverRefused = async (db: Db): Promise<string[]> =>
  (await rejectionRates(db)).flatMap(({ tool, decided, refused }) =>
    decided >= ENOUGH.approvals && refused === 0 ? tool : [],
  );

/** The personas that opened on the winning side at each of their tables, of the last fifty. */
export async function alwaysAgreeing(db: Db, { personas }: Library): Promise<string[]> {
  const held = await db.select().from(works).where(eq(works.kind, "roundtable")).orderBy(desc(works.time)).limit(50);
  const seats = held.map(asWork).flatMap(({ kind, record: minutes }) => {
    if (kind !== "roundtable") return [];
    const { winner } = tally(minutes);
    return present(minutes.seats).map(({ id, opening }) => ({ id, agreed: opening.option === winner }));
  });
  return personas.flatMap(({ id }) => {
    const own = seats.filter((seat) => seat.id === id);
    return own.length >= ENOUGH.tables && own.every(({ agreed }) => agreed) ? id : [];
  });
}

/** The share of first drafts that a critic or a sprint's reviewers passed, in each week for as long as it has been falling. Oldest first. */
export async function criticsDecline(db: Db, library: Library, now: number): Promise<number[]> {
  const checked = (await skillsFor(library, db, OPERATOR)).flatMap(({ name, rubric, workflow }) =>
    workflow === "sprint" || (!workflow && rubric.length > 0) ? name : [],
  );
  const sentBack = db
    .select({ event: failures.event })
    .from(failures)
    .where(inArray(failures.by, ["critic", "reviewer"]));
  const rates: number[] = [];
  for (const weeksAgo of [0, 1, 2, 3]) {
    const week = await db
      .selectDistinct({ event: modelCalls.event, failed: inArray(modelCalls.event, sentBack) })
      .from(modelCalls)
      .innerJoin(skillRuns, eq(skillRuns.event, modelCalls.event))
      .where(and(inWeek(modelCalls.startedAt, now - weeksAgo * WEEK), inArray(skillRuns.skill, checked)));
    const rate = week.filter(({ failed }) => !failed).length / week.length;
    if (week.length < ENOUGH.criticised || rate <= (rates[0] ?? -1)) break;
    rates.unshift(rate);
  }
  return rates;
}
