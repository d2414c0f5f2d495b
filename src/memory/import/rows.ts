import { inArray } from "drizzle-orm";
import type { Chat, Person } from "../../core/event.ts";
import type { ChatId, PersonId } from "../../core/ids.ts";
import { chunked } from "../../core/lists.ts";
import type { ChatRow, PersonRow } from "../../people/directory.ts";
import { shortName } from "../../people/directory.ts";
import type { Db } from "../../store/db.ts";
import { chats, members, movedChats, people } from "../../store/schema/people.ts";
import { NAMED } from "./past.ts";

const CHUNK = 1000;

export type KnownChat = Pick<ChatRow, "id" | "status" | "retentionDays">;
export type KnownPerson = Pick<PersonRow, "id" | "name" | "role" | "forgottenAt">;

async function byId<Row extends { id: string }>(
  ids: Iterable<string>,
  read: (some: string[]) => Promise<Row[]>,
): Promise<Map<string, Row>> {
  const rows = new Map<string, Row>();
  for (const some of chunked([...new Set(ids)], CHUNK)) for (const row of await read(some)) rows.set(row.id, row);
  return rows;
}

/** The new id of each of these chats that has one. */
export const movesOf = (tx: Db, ids: ChatId[]): Promise<Map<ChatId, { to: ChatId }>> =>
  byId(ids, (some) =>
    tx.select({ id: movedChats.from, to: movedChats.to }).from(movedChats).where(inArray(movedChats.from, some)),
  );

export const knownChats = (tx: Db, ids: ChatId[]): Promise<Map<ChatId, KnownChat>> =>
  byId(ids, (some) =>
    tx
      .select({ id: chats.id, status: chats.status, retentionDays: chats.retentionDays })
      .from(chats)
      .where(inArray(chats.id, some)),
  );

export const knownPeople = (tx: Db, ids: PersonId[]): Promise<Map<PersonId, KnownPerson>> =>
  byId(ids, (some) =>
    tx
      .select({ id: people.id, name: people.name, role: people.role, forgottenAt: people.forgottenAt })
      .from(people)
      .where(inArray(people.id, some)),
  );

/** Its authors do not become its members: an export shows who was there once, and not who may read it now. */
export async function addChat(tx: Db, chat: Chat, reader: PersonId | undefined, now: number): Promise<KnownChat> {
  const { id, type, title = id, exposed } = chat;
  const known = { id, status: "imported", retentionDays: null } as const;
  await tx.insert(chats).values({ ...known, type, title: shortName(title), exposed, enabledAt: now });
  if (reader && type === "group") {
    await tx.insert(members).values({ person: reader, chat: id, present: true, checkedAt: now }).onConflictDoNothing();
  }
  return known;
}

/** A bare name gets no row, where it would be mistaken for a real person of that name. */
export async function addPerson(tx: Db, { id, name, is, handle }: Person): Promise<KnownPerson> {
  const known = { id, name: shortName(name), role: "none", forgottenAt: null } as const;
  if (!id.startsWith(NAMED) && is !== "operator") await tx.insert(people).values({ ...known, is, handle });
  return known;
}
