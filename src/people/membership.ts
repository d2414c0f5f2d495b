import { and, eq, inArray, lt, ne } from "drizzle-orm";
import { type Channel, Refusal } from "../core/channel.ts";
import { type Clock, MINUTE, SECOND, within } from "../core/clock.ts";
import { messageOf } from "../core/errors.ts";
import { type ChatId, channelOf, type PersonId } from "../core/ids.ts";
import type { Log } from "../core/log.ts";
import { arg, args, type Db, prepared } from "../store/db.ts";
import { chats, members, people } from "../store/schema/people.ts";
import type { ChatRow, PersonRow } from "./directory.ts";

const TRUSTED_FOR = 5 * MINUTE;
const PATIENCE = 2 * SECOND;

export interface MembershipDeps {
  db: Db;
  clock: Clock;
  log: Log;
  channels: ReadonlyMap<string, Channel>;
}

const seen = prepared((db) =>
  db
    .insert(members)
    .values({ ...args("person", "chat"), present: false, checkedAt: 0 })
    .onConflictDoUpdate({
      target: [members.person, members.chat],
      set: { checkedAt: 0 },
      setWhere: eq(members.present, false),
    }),
);

/** Being seen in a group grants nothing. It only makes the group one to ask the platform about. */
export async function noteSeen(db: Db, person: PersonId, chat: ChatId): Promise<void> {
  await seen(db).run({ person, chat });
}

export async function noteLeft(db: Db, person: PersonId, chat: ChatId, now: number): Promise<void> {
  await db
    .update(members)
    .set({ present: false, checkedAt: now })
    .where(and(eq(members.person, person), eq(members.chat, chat)));
}

const inEnabledGroup = and(eq(chats.id, members.chat), eq(chats.status, "enabled"));

const stale = prepared((db) =>
  db
    .select({ chat: members.chat, checkedAt: members.checkedAt })
    .from(members)
    .innerJoin(chats, inEnabledGroup)
    .where(and(eq(members.person, arg("person")), lt(members.checkedAt, arg("before")))),
);

/**
 * Asks the platform about each of a person's groups that it was not asked about lately. No answer counts as no.
 * False if one is missing that asking again may bring.
 */
export async function refreshMembership(
  { db, clock, log, channels }: MembershipDeps,
  person: PersonId,
): Promise<boolean> {
  const now = clock.now();
  const ask = async ({ chat, checkedAt }: { chat: ChatId; checkedAt: number }): Promise<boolean> => {
    const channel = channels.get(channelOf(chat));
    let hopeless = !channel;
    const asking = channel?.isMember(chat, person) ?? Promise.resolve(undefined);
    const present = await within(clock, PATIENCE, asking).catch((error) => {
      hopeless = error instanceof Refusal && error.reason.because !== "rateLimited";
      log.warn({ chat, person, error: messageOf(error) }, "Membership could not be checked, so it is denied");
      return undefined;
    });
    // Word that they left may have come meanwhile, and is newer than this answer.
    await db
      .update(members)
      .set({ present: present ?? false, checkedAt: present === undefined ? 0 : now })
      .where(and(eq(members.person, person), eq(members.chat, chat), eq(members.checkedAt, checkedAt)));
    return present !== undefined || hopeless;
  };
  const settled = await Promise.all((await stale(db).all({ person, before: now - TRUSTED_FOR })).map(ask));
  return settled.every(Boolean);
}

const kinds = prepared((db) =>
  db
    .selectDistinct({ kind: chats.kind })
    .from(members)
    .innerJoin(chats, inEnabledGroup)
    .where(and(eq(members.person, arg("person")), eq(members.present, true))),
);

/** The kinds of group that a person was in at the last `refreshMembership`. */
export const kindsOfGroupWith = async (db: Db, person: PersonId): Promise<ChatRow["kind"][]> =>
  (await kinds(db).all({ person })).map((group) => group.kind);

/** Someone who has been seen in a group counts until they are known to have left. */
export const mayBePresent = ({ present, checkedAt }: { present: boolean; checkedAt: number }): boolean =>
  present || checkedAt === 0;

/** Whether a person has been seen in an enabled group, and is not known to have left it. This grants nothing. */
export async function seemsAColleague(db: Db, person: PersonId): Promise<boolean> {
  const seenIn = await db
    .select({ present: members.present, checkedAt: members.checkedAt })
    .from(members)
    .innerJoin(chats, inEnabledGroup)
    .where(eq(members.person, person));
  return seenIn.some(mayBePresent);
}

export async function isMember(deps: MembershipDeps, person: PersonId, chat: ChatId): Promise<boolean> {
  await refreshMembership(deps, person);
  const [member] = await deps.db
    .select()
    .from(members)
    .where(and(eq(members.person, person), eq(members.chat, chat)));
  return member?.present ?? false;
}

/** Whether either of a person's accounts was in a group at the last `refreshMembership`. */
export async function isListedIn(db: Db, { id, linked }: PersonRow, chat: ChatId): Promise<boolean> {
  const rows = await db
    .select()
    .from(members)
    .where(and(inArray(members.person, [id, linked ?? id]), eq(members.chat, chat)));
  return rows.some(({ present }) => present);
}

/** The people who have been seen in a group and are in it now, by name. No platform lists the rest. */
export async function membersOf(deps: MembershipDeps, chat: ChatId): Promise<PersonRow[]> {
  const seenThere = deps.db.select({ id: members.person }).from(members).where(eq(members.chat, chat));
  const known = await deps.db
    .select()
    .from(people)
    .where(and(inArray(people.id, seenThere), ne(people.role, "blocked")))
    .orderBy(people.name);
  const present = await Promise.all(known.map(({ id }) => isMember(deps, id, chat)));
  return known.filter((_, index) => present[index]);
}
