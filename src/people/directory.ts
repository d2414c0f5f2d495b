import { and, eq, inArray, notInArray } from "drizzle-orm";
import type { Chat, Person } from "../core/event.ts";
import { type ChatId, localPart, type PersonId } from "../core/ids.ts";
import { mapInTurn } from "../core/lists.ts";
import { glimpse } from "../core/text.ts";
import { arg, type Db, prepared } from "../store/db.ts";
import { chats, people } from "../store/schema/people.ts";

export type PersonRow = typeof people.$inferSelect;
export type ChatRow = typeof chats.$inferSelect;

const personById = prepared((db) =>
  db
    .select()
    .from(people)
    .where(eq(people.id, arg("id"))),
);

const chatById = prepared((db) =>
  db
    .select()
    .from(chats)
    .where(eq(chats.id, arg("id"))),
);

export const findPerson = (db: Db, id: PersonId): Promise<PersonRow | undefined> => personById(db).get({ id });

export const findChat = (db: Db, id: ChatId): Promise<ChatRow | undefined> => chatById(db).get({ id });

export const isOwner = ({ role }: Pick<PersonRow, "role">): boolean => role === "owner" || role === "operator";

export const isAdmin = (person: Pick<PersonRow, "role">): boolean => person.role === "admin" || isOwner(person);

/** A program, or someone unknown. It holds no role, approves nothing and leaves no standing words. */
export const isNobody = ({ is }: Pick<PersonRow, "is">): boolean =>
  is === "bot" || is === "agent" || is === "anonymous";

/** Trusted by name, and not just as a member of some group. */
export const isApproved = (person: Pick<PersonRow, "role">): boolean => person.role === "approved" || isAdmin(person);

/** The owners who can be reached in a chat, which leaves out the terminal's operator. */
export const owners = (db: Db): Promise<PersonRow[]> => db.select().from(people).where(eq(people.role, "owner"));

/** The owners and admins who can be reached in a chat. */
export const admins = (db: Db): Promise<PersonRow[]> =>
  db
    .select()
    .from(people)
    .where(inArray(people.role, ["owner", "admin"]));

/** Names and titles go into prompts and lists, so each is one short line. */
export const shortName = (name: string): string => glimpse(name, 64);

/** Brings a person's row up to date with what the platform says of them. */
export async function notePerson(db: Db, person: Person, known: PersonRow | undefined): Promise<PersonRow> {
  // A channel that could not look a person up gives their id as the name, and knows nothing else of them.
  if (known && person.name === localPart(person.id)) return known;
  const told = {
    name: shortName(person.name),
    is: person.is,
    handle: person.handle ?? null,
    platformLanguage: person.language ?? known?.platformLanguage ?? null,
    platformTimeZone: person.timeZone ?? known?.platformTimeZone ?? null,
  };
  if (known && Object.entries(told).every(([field, value]) => known[field as keyof PersonRow] === value)) return known;
  return db
    .insert(people)
    .values({ ...told, id: person.id, role: person.is === "operator" ? "operator" : "none" })
    .onConflictDoUpdate({ target: people.id, set: told })
    .returning()
    .get();
}

/** Enables a chat, which then keeps whatever settings it had before. */
export function enableChat(db: Db, chat: Chat, by: PersonRow, now: number): Promise<ChatRow> {
  const title = shortName(chat.title ?? (chat.type === "private" ? by.name : chat.id));
  const enabled = { title, status: "enabled", enabledAt: now, admin: by.id } as const;
  return db
    .insert(chats)
    .values({ ...enabled, id: chat.id, type: chat.type, exposed: chat.exposed ?? false })
    .onConflictDoUpdate({ target: chats.id, set: enabled })
    .returning()
    .get();
}

export const updateChat = (db: Db, id: ChatId, changes: Partial<ChatRow>): Promise<ChatRow> =>
  db
    .update(chats)
    .set({ ...changes, title: changes.title && shortName(changes.title) })
    .where(eq(chats.id, id))
    .returning()
    .get();

export const updatePerson = (db: Db, id: PersonId, changes: Partial<PersonRow>): Promise<PersonRow> =>
  db.update(people).set(changes).where(eq(people.id, id)).returning().get();

/** Gives a role, also to someone who has not been seen yet. */
export async function setRole(db: Db, id: PersonId, role: PersonRow["role"], listed = false): Promise<void> {
  await db
    .insert(people)
    .values({ id, name: id, is: "person", role, listed })
    .onConflictDoUpdate({ target: people.id, set: { role, listed } });
}

/** Makes the people in SAMOVAR_OWNERS owners, and those taken off it ordinary again. Paired owners stay as they are. */
export function listOwners(db: Db, ids: PersonId[]): Promise<void> {
  return db.atomically(async (tx) => {
    await tx
      .update(people)
      .set({ role: "none", listed: false })
      .where(and(eq(people.listed, true), notInArray(people.id, ids)));
    const already = await tx
      .select({ id: people.id })
      .from(people)
      .where(and(eq(people.role, "owner"), inArray(people.id, ids)));
    for (const id of ids) if (!already.some((owner) => owner.id === id)) await setRole(tx, id, "owner", true);
  });
}

export async function chatsAmong(db: Db, ids: ChatId[]): Promise<ChatRow[]> {
  const found = await mapInTurn(ids, (id) => findChat(db, id));
  return found.filter((chat) => chat !== undefined);
}
