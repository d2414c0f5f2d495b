import { and, eq } from "drizzle-orm";
import { z } from "zod";
import type { Chat } from "../core/event.ts";
import type { Reply } from "../core/reply.ts";
import type { Words } from "../core/words/index.ts";
import type { Db } from "../store/db.ts";
import { members, people } from "../store/schema/people.ts";
import { action, type Call, type Desk } from "./call.ts";
import { type ChatRow, findPerson, isAdmin, owners, updateChat } from "./directory.ts";
import { mayBePresent } from "./membership.ts";

export const KINDS = ["open", "private", "guest"] as const;
type Kind = ChatRow["kind"];

export const kindCard = (words: Words): Reply => ({
  ...words.groups.whatKind,
  buttons: [KINDS.map((kind) => kindAction.button(words.groups.kinds[kind], kind))],
});

export const kindAction = action({
  name: "kind",
  needs: "admin",
  value: z.enum(KINDS),
  async press(call, kind) {
    if (!(await setKind(call, call.chat, kind))) return { notice: call.words.groups.mustStayGuest };
    return { card: call.words.groups.kindChosen(kind, call.person.name) };
  },
});

/** False if outsiders can read the group, which must then stay a guest group. */
export async function setKind(call: Call, group: ChatRow, kind: Kind): Promise<boolean> {
  if (kind !== "guest" && (group.exposed || (await hasGuest(call.tx, group)))) return false;
  await updateChat(call.tx, group.id, { kind, admin: call.person.id });
  return true;
}

async function hasGuest(db: Db, group: ChatRow): Promise<boolean> {
  const guests = await db
    .select({ present: members.present, checkedAt: members.checkedAt })
    .from(members)
    .innerJoin(people, eq(people.id, members.person))
    .where(and(eq(members.chat, group.id), eq(people.is, "guest")));
  return guests.some(mayBePresent);
}

/** Brings a group's row up to date. If outsiders can now read it, it falls back to guest before anything is read. */
export async function noteGroup(desk: Desk, known: ChatRow, told: Chat, guestSeen: boolean): Promise<ChatRow> {
  const { title = known.title, exposed = known.exposed } = told;
  const fallsBack = known.kind !== "guest" && (exposed || guestSeen);
  if (!fallsBack && title === known.title && exposed === known.exposed) return known;
  const group = await updateChat(desk.tx, known.id, { title, exposed, kind: fallsBack ? "guest" : known.kind });
  if (!fallsBack) return group;

  const cause = exposed ? "exposed" : "guest";
  const key = `fell back ${group.id} ${desk.now}`;
  await desk.tell(key, { chat: group.id }, (words) => words.groups.fellBack(cause));
  const admin = await findPerson(desk.tx, group.admin ?? "");
  for (const { id } of admin && isAdmin(admin) ? [admin] : await owners(desk.tx)) {
    await desk.tell(`${key} ${id}`, { chat: id }, (words) => words.groups.fellBackNotice(group.title, cause));
  }
  return group;
}
