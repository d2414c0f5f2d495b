import { and, asc, eq, gt } from "drizzle-orm";
import type { Matched, Rule } from "../../agents/rule-file.ts";
import type { Services } from "../../agents/services.ts";
import { HOUR } from "../../core/clock.ts";
import type { Happening } from "../../core/happening.ts";
import type { ChatId } from "../../core/ids.ts";
import { clip } from "../../core/text.ts";
import { recordSources } from "../../memory/sources.ts";
import { findChat } from "../../people/directory.ts";
import { recordCause } from "../../store/causes.ts";
import type { Db } from "../../store/db.ts";
import { arg, prepared } from "../../store/db.ts";
import { newId } from "../../store/id.ts";
import { firings, happenings } from "../../store/schema/automation.ts";
import { movedChats } from "../../store/schema/people.ts";
import { readValue, writeValue } from "../../store/values.ts";

/** A rule's work may set off another rule, and that one a third, and there it ends. */
const DEEPEST = 3;
/** Of what matched, as much as any skill is shown. */
const LONGEST_KEPT = 40_000;
/** For one rule in one chat. Another bot may be answering what the rule makes us say. */
const MOST_AN_HOUR = { usually: 120, fromBots: 10 };

export const isOff = async (db: Db, { name }: Pick<Rule, "name">): Promise<boolean> =>
  (await readValue(db, `rule off ${name}`)) !== undefined;
export const switchRule = (db: Db, name: string, on: boolean): Promise<void> =>
  writeValue(db, `rule off ${name}`, on ? undefined : "off");

const movedFrom = prepared((db) =>
  db
    .select()
    .from(movedChats)
    .where(eq(movedChats.to, arg("chat"))),
);

/** A rule's file may name a group by the id that it had before Telegram gave it a new one. */
export const everyIdOf = async (db: Db, chat: ChatId): Promise<ChatId[]> => [
  chat,
  ...(await movedFrom(db).all({ chat })).map(({ from }) => from),
];

/** The rules that are switched on and match. */
export async function rulesFor({ library }: Pick<Services, "library">, db: Db, what: Matched): Promise<Rule[]> {
  const candidates = library.rules.filter(({ on }) => on === what.kind);
  if (candidates.length === 0) return [];
  const chat = await findChat(db, what.chat);
  // A private chat's title is its person's name, which anyone can change to a group's.
  const title = chat?.type === "group" ? chat.title : "";
  const ids = await everyIdOf(db, what.chat);
  const found = [];
  for (const rule of candidates)
    if (ids.some((id) => rule.matches({ ...what, chat: id }, title)) && !(await isOff(db, rule))) found.push(rule);
  return found;
}

/** Starts a run for each rule that matches. Call it in the transaction that stores, or uses up, the happening. */
export async function fireRules(services: Services, tx: Db, what: Happening): Promise<void> {
  const { runs, clock, log } = services;
  for (const { name, do: action } of await rulesFor(services, tx, what)) {
    if (action === "context" || (await findChat(tx, what.chat))?.status !== "enabled") continue;
    const depth = ((await tx.select().from(firings).where(eq(firings.event, what.cause)).get())?.depth ?? 0) + 1;
    const lately = await tx
      .select({ event: firings.event })
      .from(firings)
      .where(and(eq(firings.rule, name), eq(firings.chat, what.chat), gt(firings.time, clock.now() - HOUR)));
    if (depth > DEEPEST || lately.length >= MOST_AN_HOUR[what.fromBot ? "fromBots" : "usually"]) {
      log.warn(
        { rule: name, chat: what.chat, because: depth > DEEPEST ? "the chain is too long" : "it has fired too often" },
        "A rule was held back",
      );
      continue;
    }
    const origin = {
      event: newId(),
      chat: what.chat,
      thread: what.thread,
      person: what.person,
      post: what.post,
      background: true,
    };
    await tx.insert(firings).values({ event: origin.event, rule: name, chat: what.chat, depth, time: clock.now() });
    await recordCause(tx, "rule", origin, clock.now());
    await recordSources(tx, origin.event, what.sources, clock.now());
    await runs.start(
      "rule",
      { name, what: { ...what, text: clip(what.text, LONGEST_KEPT) } },
      { id: `rule ${origin.event}`, origin, tx },
    );
  }
}

const waiting = prepared((db) => db.select().from(happenings).orderBy(asc(happenings.id)).limit(500));

/** False if nothing had happened. */
export async function showToRules(services: Services): Promise<boolean> {
  const rows = await waiting(services.db).all();
  for (const { id, what } of rows) {
    await services.db.atomically(async (tx) => {
      if ((await tx.delete(happenings).where(eq(happenings.id, id)).returning({ id: happenings.id })).length > 0)
        await fireRules(services, tx, what);
    });
  }
  return rows.length > 0;
}
