import { and, eq, inArray, ne, type SQL, type SQLWrapper, sql } from "drizzle-orm";
import type { ChatId, PersonId } from "../core/ids.ts";
import { arg, type Db, prepared } from "../store/db.ts";
import { sources } from "../store/schema/memory.ts";
import { chats, members } from "../store/schema/people.ts";
import { type ChatRow, findPerson, isApproved } from "./directory.ts";
import { kindsOfGroupWith, type MembershipDeps, refreshMembership } from "./membership.ts";
import { presentId } from "./moving.ts";

declare const made: unique symbol;

/** The scope of what was shared with the whole team. */
export const TEAM = "team:";

/**
 * Who is listening. Every read of memory takes one, and passes it as the values of a query that has a `heard`
 * condition. It is a view of the present: make it where it is used, and never store it.
 */
export type Audience = {
  readonly [made]: true;
  /** The chat that the words are for. A private chat has its person's id, and so hears that person's groups. */
  readonly here: ChatId;
  /** That person's linked account, or else `here` again. */
  readonly also: ChatId;
  /** 1 if it may draw on the open groups. */
  readonly team: 0 | 1;
  /** 1 for the command line alone, whose user can read the database anyway. */
  readonly all: 0 | 1;
};

type Listening = Pick<ChatRow, "id" | "type" | "kind">;

export const OPERATOR = { here: "", also: "", team: 1, all: 1 } as Audience;

/** It need never have been seen. */
export const privateChatOf = (person: PersonId): Listening => ({ id: person, type: "private", kind: "guest" });

/** The one place where the bot makes an audience. It may ask the platform, so call it outside any transaction. */
export async function audienceOf(deps: MembershipDeps, chat: Listening): Promise<Audience> {
  if (chat.type === "private") for (const id of await accountsOf(deps.db, chat.id)) await refreshMembership(deps, id);
  return audienceAsLastKnown(deps.db, chat);
}

/** For the command line, which cannot ask the platform who is in a group. */
export async function audienceAsLastKnown(db: Db, { id, type, kind }: Listening): Promise<Audience> {
  const accounts = type === "private" ? await accountsOf(db, id) : [];
  let team = type === "group" && kind !== "guest";
  for (const account of accounts) team ||= await isInsider(db, account);
  return { here: id, also: accounts.at(-1) ?? id, team: team ? 1 : 0, all: 0 } as Audience;
}

/** A person's id, and that of their linked account unless it is blocked. */
export async function accountsOf(db: Db, id: string): Promise<string[]> {
  const linked = (await findPerson(db, id))?.linked;
  return linked && (await findPerson(db, linked))?.role !== "blocked" ? [id, linked] : [id];
}

async function isInsider(db: Db, id: string): Promise<boolean> {
  const person = await findPerson(db, id);
  if (person && isApproved(person)) return true;
  return (await kindsOfGroupWith(db, id)).some((kind) => kind !== "guest");
}

/** True where the audience holds `scope`. An imported chat's members are the readers whom an owner has named. */
const held = (scope: SQLWrapper): SQL => sql`(${scope} in (${arg("here")}, ${arg("also")}) or ${arg("all")} = 1
  or (${arg("team")} = 1 and ${scope} = ${TEAM}) or exists (
  select 1 from ${chats} held where held.id = ${scope} and held.type = 'group' and (
    (${arg("team")} = 1 and held.kind = 'open' and held.status <> 'blocked')
    or (held.status in ('enabled', 'imported') and exists (
      select 1 from ${members} mine
      where mine.person in (${arg("here")}, ${arg("also")}) and mine.chat = held.id and mine.present)))))`;

/** True where the audience holds an item's own scope, and that of everything it was derived from. */
export const heard = (item: SQLWrapper, scope: SQLWrapper): SQL => sql`(${held(scope)} and not exists (
  select 1 from ${sources} drawn where drawn.item = ${item} and not ${held(sql`drawn.scope`)}))`;

const openGroups = prepared((db) =>
  db
    .select({ id: chats.id })
    .from(chats)
    .where(and(eq(chats.kind, "open"), ne(chats.status, "blocked"))),
);
const ownGroups = prepared((db) =>
  db
    .select({ id: members.chat })
    .from(members)
    .where(and(inArray(members.person, [arg("here"), arg("also")]), held(members.chat))),
);

/** Every scope that the audience holds. It narrows a search, and is no substitute for `heard`. */
export async function scopesOf(db: Db, audience: Audience): Promise<ChatId[]> {
  const groups = audience.all
    ? await db.select({ id: chats.id }).from(chats)
    : [...(audience.team ? await openGroups(db).all() : []), ...(await ownGroups(db).all(audience))];
  return [...new Set([audience.here, audience.also, ...(audience.team ? [TEAM] : []), ...groups.map(({ id }) => id)])];
}

export async function holdsAll(db: Db, audience: Audience, scopes: ChatId[]): Promise<boolean> {
  const own = await scopesOf(db, audience);
  for (const scope of new Set(scopes)) if (!own.includes(await presentId(db, scope))) return false;
  return true;
}
