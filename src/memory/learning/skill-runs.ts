import { count, eq } from "drizzle-orm";
import type { Origin } from "../../core/origin.ts";
import type { Audience } from "../../people/audience.ts";
import { heard } from "../../people/audience.ts";
import { presentId } from "../../people/moving.ts";
import type { Db } from "../../store/db.ts";
import { skillRuns } from "../../store/schema/learning.ts";

export async function noteSkillRun(tx: Db, { event, chat, skill }: Origin): Promise<void> {
  if (skill)
    await tx
      .insert(skillRuns)
      .values({ event, skill, chat: await presentId(tx, chat) })
      .onConflictDoNothing();
}

export const skillBehind = async (db: Db, event: string): Promise<string | undefined> =>
  (await db.select().from(skillRuns).where(eq(skillRuns.event, event)).get())?.skill;

/** By skill, in the chats that the audience hears. */
export async function useCounts(db: Db, audience: Audience): Promise<Map<string, number>> {
  const rows = await db
    .select({ skill: skillRuns.skill, uses: count() })
    .from(skillRuns)
    .where(heard(skillRuns.event, skillRuns.chat))
    .groupBy(skillRuns.skill)
    .all(audience);
  return new Map(rows.map(({ skill, uses }) => [skill, uses]));
}
