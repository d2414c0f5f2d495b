import { eq, inArray, or } from "drizzle-orm";
import type { ChatId } from "../core/ids.ts";
import { fold } from "../core/text.ts";
import type { Db } from "../store/db.ts";
import { chats, members, people } from "../store/schema/people.ts";
import type { ChatRow, PersonRow } from "./directory.ts";

/** Those that go by exactly this name, or failing that, those whose name begins with it as a word. */
function called<T extends { id: string }>(
  candidates: T[],
  typed: string,
  namesOf: (candidate: T) => (string | null)[],
): T[] {
  const wanted = fold(typed).replace(/^[@#]/, "").trim();
  const where = (test: (name: string) => boolean): T[] =>
    candidates.filter((candidate) =>
      [candidate.id, ...namesOf(candidate)].some((name) => name && test(fold(name).replace(/^#/, ""))),
    );
  const exact = where((name) => name === wanted);
  return exact.length > 0 ? exact : where((name) => name.startsWith(`${wanted} `));
}

export const peopleCalled = async (db: Db, typed: string): Promise<PersonRow[]> =>
  called(await db.select().from(people), typed, (person) => [person.handle, person.name]);

export const groupsCalled = async (db: Db, typed: string): Promise<ChatRow[]> =>
  called(await db.select().from(chats).where(eq(chats.type, "group")), typed, (group) => [group.title]);

/** The one person of that name who has been seen in a chat, if there is exactly one. */
export async function memberCalled(db: Db, chat: ChatId, typed: string): Promise<PersonRow | undefined> {
  const seen = db.select({ id: members.person }).from(members).where(eq(members.chat, chat));
  const candidates = await db
    .select()
    .from(people)
    .where(or(eq(people.id, chat), inArray(people.id, seen)));
  const [found, ...others] = called(candidates, typed, (person) => [person.handle, person.name]);
  return others.length === 0 ? found : undefined;
}
