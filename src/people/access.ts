import type { Chat, Person } from "../core/event.ts";
import type { Desk } from "./call.ts";
import {
  type ChatRow,
  enableChat,
  findChat,
  findPerson,
  isAdmin,
  isApproved,
  isNobody,
  notePerson,
  type PersonRow,
} from "./directory.ts";
import { noteGroup } from "./groups.ts";
import { isMember, kindsOfGroupWith, type MembershipDeps, noteSeen, refreshMembership } from "./membership.ts";

export type Access =
  | { let: "in"; chat: ChatRow; person: PersonRow; justEnabled: boolean }
  | { let: "knock"; person: PersonRow }
  | { let: "out"; because: "blocked" | "notEnabled" };

/**
 * Decides whether someone may act in a chat. It is closed by default, and writes nothing about a group that is
 * not enabled. With `summons`, an admin enables the group. In private, membership must have been refreshed first.
 */
export async function admit(desk: Desk, told: Chat, author: Person, summons: boolean): Promise<Access> {
  const { tx } = desk;
  const known = await findPerson(tx, author.id);
  const found = await findChat(tx, told.id);
  if (found?.status === "blocked") return { let: "out", because: "blocked" };
  const enabled = found?.status === "enabled" ? found : undefined;

  if (known?.role === "blocked") {
    if (enabled?.type === "group") await noteGroup(desk, enabled, told, author.is === "guest");
    return { let: "out", because: "blocked" };
  }
  if (told.type === "private") {
    const person = await notePerson(tx, author, known);
    if (!isApproved(person) && (await kindsOfGroupWith(tx, person.id)).length === 0) return { let: "knock", person };
    return { let: "in", chat: enabled ?? (await enableChat(tx, told, person, desk.now)), person, justEnabled: false };
  }
  if (!enabled && !(summons && known && isAdmin(known))) return { let: "out", because: "notEnabled" };
  const person = await notePerson(tx, author, known);
  const chat = await noteGroup(
    desk,
    enabled ?? (await enableChat(tx, told, person, desk.now)),
    told,
    person.is === "guest",
  );
  if (person.is === "person" || person.is === "guest") await noteSeen(tx, person.id, chat.id);
  return { let: "in", chat, person, justEnabled: !enabled };
}

/** Whether someone who was admitted earlier would be admitted now. */
export async function standing(
  deps: MembershipDeps,
  { chat, person }: { chat: ChatRow; person: PersonRow },
): Promise<boolean> {
  if (person.role === "blocked" || chat.status !== "enabled") return false;
  if (isApproved(person) || isNobody(person)) return true;
  if (chat.type === "group") return isMember(deps, person.id, chat.id);
  await refreshMembership(deps, person.id);
  return (await kindsOfGroupWith(deps.db, person.id)).length > 0;
}
