import { and, inArray, type SQL, type SQLWrapper, sql } from "drizzle-orm";
import type { ChatId } from "../core/ids.ts";
import { arg, type Db } from "../store/db.ts";
import { sources } from "../store/schema/memory.ts";
import { chats, members } from "../store/schema/people.ts";
import { type ChatRow, findPerson, isApproved } from "./directory.ts";
import { kindsOfGroupWith, type MembershipDeps, refreshMembership } from "./membership.ts";
import { presentId } from "./moving.ts";

declare const made: unique symbol;

/**
 * Who is listening. Every read of memory takes one, and passes it as the values of a query that has a `heard`
 * condition. It is a view of the present: make it where it is used, and never store it.
 */
export type Audience = {
  readonly [made]: true;
  /** The chat that the words are for. A private chat has its person's id, and so hears that person's groups. */
  readonly here: ChatId;
  /** 1 if it may draw on the open groups. */
  readonly team: 0 | 1;
};

/** The one place where an audience is made. It may ask the platform, so call it outside any transaction. */
export async function audienceOf(deps: MembershipDeps, chat: Pick<ChatRow, "id" | "type" | "kind">): Promise<Audience> {
  const team = chat.type === "group" ? chat.kind !== "guest" : await isInsider(deps, chat.id);
  return { here: chat.id, team: team ? 1 : 0 } as Audience;
}

async function isInsider(deps: MembershipDeps, id: string): Promise<boolean> {
  await refreshMembership(deps, id);
  const person = await findPerson(deps.db, id);
  if (person && isApproved(person)) return true;
  return (await kindsOfGroupWith(deps.db, id)).some((kind) => kind !== "guest");
}

/** True where the audience holds `scope`. */
export const held = (scope: SQLWrapper): SQL => sql`(${scope} = ${arg("here")} or exists (
  select 1 from ${chats} held where held.id = ${scope} and held.type = 'group' and (
    (${arg("team")} = 1 and held.kind = 'open' and held.status <> 'blocked')
    or (held.status = 'enabled' and exists (
      select 1 from ${members} mine where mine.person = ${arg("here")} and mine.chat = held.id and mine.present)))))`;

/** True where the audience holds an item's own scope, and that of everything it was derived from. */
export const heard = (item: SQLWrapper, scope: SQLWrapper): SQL => sql`(${held(scope)} and not exists (
  select 1 from ${sources} drawn where drawn.item = ${item} and not ${held(sql`drawn.scope`)}))`;

export async function holdsAll(db: Db, audience: Audience, scopes: ChatId[]): Promise<boolean> {
  const present = new Set(await Promise.all([...new Set(scopes)].map((scope) => presentId(db, scope))));
  const found = await db
    .select({ id: chats.id })
    .from(chats)
    .where(and(inArray(chats.id, [...present]), held(chats.id)))
    .all(audience);
  return found.length === present.size;
}
