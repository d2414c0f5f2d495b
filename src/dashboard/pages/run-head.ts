import type { SQL } from "drizzle-orm";
import { inArray } from "drizzle-orm";
import { findSkill } from "../../agents/skills/finding.ts";
import { stamp } from "../../core/time.ts";
import { placeName } from "../../memory/citation.ts";
import { messageById } from "../../memory/talk.ts";
import { scopesOf } from "../../people/audience.ts";
import { findPerson, isAdmin } from "../../people/directory.ts";
import { runs } from "../../store/schema/runs.ts";
import type { Html } from "../html.ts";
import { badge, lengthText } from "../html.ts";
import type { View } from "../view.ts";

const { id, name, event, chat, person, origin, status, trouble, startedAt, endedAt } = runs;
/** Without its input, which can be large. */
export const RUN_HEAD = { id, name, event, chat, person, origin, status, trouble, startedAt, endedAt };
export type RunHead = Pick<typeof runs.$inferSelect, keyof typeof RUN_HEAD>;

export const TONES = { done: "good", failed: "bad", cancelled: "", active: "warn", waiting: "warn", started: "warn" };

/** An admin sees that every run took place, and what it cost. Its words are another matter. */
export const runsSeenBy = async (view: View): Promise<SQL | undefined> =>
  isAdmin(view.person) ? undefined : inArray(runs.chat, await scopesOf(view.tx, view.audience));

/** What a run was, the words that asked for it where the viewer may hear them, and small print. */
export async function headOf(
  view: View,
  run: RunHead,
): Promise<{ name: string; asked?: string; facts: (Html | string | undefined)[] }> {
  const { tx, audience, say } = view;
  const skill = run.origin.skill && (await findSkill(view.gateway.library, tx, audience, run.origin.skill));
  return {
    name: skill && ["turn", "task"].includes(run.name) ? skill.name : run.name,
    asked: (await messageById(tx, audience, run.chat, run.event))?.text,
    facts: [
      badge([say.statuses[run.status], run.trouble?.kind].filter(Boolean).join(": "), TONES[run.status]),
      stamp(run.startedAt, view.timeZone),
      (await findPerson(tx, run.person ?? ""))?.name,
      run.chat ? await placeName(view, run.chat) : say.upkeep,
      run.endedAt === null ? undefined : lengthText(run.endedAt - run.startedAt),
    ],
  };
}
