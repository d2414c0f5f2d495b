import type { Origin } from "../../core/origin.ts";
import { glimpse } from "../../core/text.ts";
import type { Case } from "../../memory/cases.ts";
import { addCase, casesLike } from "../../memory/cases.ts";
import { leaveNotice } from "../../memory/notices.ts";
import { mutualOverlap } from "../../memory/terms.ts";
import { audienceAsLastKnown } from "../../people/audience.ts";
import { isNobody } from "../../people/directory.ts";
import type { Scene } from "../../people/voices.ts";
import type { Db } from "../../store/db.ts";
import type { Task } from "../loop/task.ts";
import { toolsCalled } from "../loop/task.ts";
import type { Services } from "../services.ts";

const FEWEST_CALLS = 2;
const ALIKE_TO_OFFER = 3;
const ALIKE = 0.5;
const HOUSEKEEPING = ["plan", "more_tools", "propose_skill"];

export const DRAFT = "draft a skill";
/** The heading under which a case says how it went. */
export const OUTCOME = "outcome";

const callsOf = (task: Task): string[] => toolsCalled(task).filter((name) => !HOUSEKEEPING.includes(name));

/** Work of several steps that went well with no skill to guide it. */
export const isWorthACase = (task: Task, origin: Origin): boolean =>
  !origin.skill &&
  !origin.background &&
  callsOf(task).length >= FEWEST_CALLS &&
  Object.keys(task.failures).length === 0 &&
  Boolean(task.exposure.typed[0]);

export async function recordTask(services: Services, tx: Db, scene: Scene, task: Task): Promise<void> {
  const record = await addCase(
    tx,
    scene,
    {
      kind: "task",
      trigger: glimpse(task.exposure.typed[0] ?? "", 300),
      outside: false,
      details: { [OUTCOME]: `done with ${callsOf(task).join(", ")}` },
      time: services.clock.now(),
    },
    task.sources,
  );
  await offerSkill(services, tx, scene, record);
}

/** The third success of a kind leaves its asker an offer to make a skill of it. */
export async function offerSkill(
  { voices }: Services,
  tx: Db,
  { chat, person }: Pick<Scene, "chat" | "person">,
  latest: Case,
): Promise<void> {
  const alike = (await casesLike(tx, await audienceAsLastKnown(tx, chat), latest.kind, latest.trigger)).filter(
    ({ trigger, details, scope }) =>
      details[OUTCOME]?.startsWith("done") &&
      (chat.type === "group" || scope === chat.id) &&
      mutualOverlap(trigger, latest.trigger) >= ALIKE,
  );
  if (alike.length !== ALIKE_TO_OFFER || !alike.some(({ id }) => id === latest.id) || isNobody(person)) return;
  const { skills: say } = (await voices.in(tx, person.id)).words;
  const button = { label: say.draftIt, action: DRAFT, value: { scope: chat.id, cases: alike.map(({ id }) => id) } };
  const content = { ...say.offer(alike.length, glimpse(latest.trigger, 120)), buttons: [[button]] };
  await leaveNotice(tx, { person: person.id, about: latest.id, content, time: latest.time }, alike);
}
