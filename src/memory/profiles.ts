import { and, asc, eq, inArray, or } from "drizzle-orm";
import type { PersonId } from "../core/ids.ts";
import type { Source } from "../core/source.ts";
import { asSource } from "../core/source.ts";
import { firstWord, fold, labelled } from "../core/text.ts";
import { dayOf } from "../core/time.ts";
import { type Audience, accountsOf, heard } from "../people/audience.ts";
import type { Answer, Call, Command } from "../people/call.ts";
import { updatePerson } from "../people/directory.ts";
import { localeChange } from "../people/settings.ts";
import { arg, type Db, prepared } from "../store/db.ts";
import { newId } from "../store/id.ts";
import { profileEntries as entries } from "../store/schema/memory.ts";
import { people } from "../store/schema/people.ts";
import { placeName } from "./citation.ts";
import { repeats } from "./facts/gate.ts";
import { recordSources } from "./sources.ts";

export type ProfileEntry = typeof entries.$inferSelect;

const LONGEST_ENTRY = 500;
const MOST_ENTRIES = 50;

const byPerson = prepared((db) =>
  db
    .select()
    .from(entries)
    .where(
      and(
        or(
          eq(entries.person, arg("person")),
          inArray(
            entries.person,
            db
              .select({ id: people.linked })
              .from(people)
              .where(eq(people.id, arg("person"))),
          ),
        ),
        heard(entries.id, entries.scope),
      ),
    )
    .orderBy(asc(entries.id)),
);

/** An entry is heard where it was said, so one made in private stays out of every group. */
export const profileOf = (db: Db, audience: Audience, person: PersonId): Promise<ProfileEntry[]> =>
  byPerson(db).all({ ...audience, person });

export const entryText = ({ field, value }: ProfileEntry): string => (field ? `${field}: ${value}` : value);

/** Adds what a person let on about themselves in talk. A new focus replaces the last. False if it adds nothing. */
export async function growProfile(
  tx: Db,
  audience: Audience,
  entry: Omit<ProfileEntry, "id">,
  from: Source[],
  now: number,
): Promise<boolean> {
  const known = await profileOf(tx, audience, entry.person);
  const focus = known.find(({ field, scope }) => entry.field === "focus" && field === "focus" && scope === entry.scope);
  if (known.some(({ value }) => repeats(entry.value, value))) return false;
  if (focus ? focus.time > entry.time : known.length >= MOST_ENTRIES) return false;
  if (focus) await tx.delete(entries).where(eq(entries.id, focus.id));
  const id = newId();
  await tx.insert(entries).values({ ...entry, id });
  await recordSources(tx, id, from, now);
  return true;
}

export const meCommand: Command = {
  name: "me",
  personal: () => true,
  usage: "[TEXT]",
  changes(args) {
    if (/^(show|list|help|)$/.test(fold(args))) return false;
    return /^(clear$|(remove|delete)\s)/.test(fold(args)) ? "forGood" : "reversibly";
  },
  async run(call, args) {
    const { tx, person, words } = call;
    const [verb, rest] = firstWord(args);
    if (!args || /^(show|list)$/.test(fold(args))) return show(call);
    if (/^(help|set|add|edit|remove|delete)$/.test(fold(args))) return words.memory.meUsage;
    if (fold(args) === "clear") {
      await tx.delete(entries).where(inArray(entries.person, await accountsOf(tx, person.id)));
      return show(call);
    }
    if (verb === "remove" || verb === "delete") return remove(call, fold(rest));

    const typed = /^(set|add|edit)$/.test(verb) ? rest : args;
    const locale = localeChange(typed);
    if (locale && "unknown" in locale) return words.settings.unknown[locale.unknown];
    if (locale) {
      const before = locale.language
        ? `language ${person.language ?? call.language}`
        : `timezone ${person.timeZone ?? call.timeZone}`;
      return {
        ...(await show({ ...call, person: await updatePerson(tx, person.id, locale) })),
        undo: [`me ${before}`],
      };
    }
    const [word, value] = firstWord(typed);
    return add(
      call,
      labelled(typed) ?? (verb === "set" && value ? { label: word, value } : { label: "", value: typed }),
    );
  },
};

async function add(call: Call, { label, value }: { label: string; value: string }): Promise<Answer> {
  const { tx, person, chat, words } = call;
  const field = fold(label);
  if (!value) return words.memory.meUsage;
  const mine = await profileOf(tx, call.audience, person.id);
  const replaced = mine.find(
    (entry) => entry.scope === chat.id && entry.field === field && (field || entry.value === value),
  );
  if (value.length > LONGEST_ENTRY || (!replaced && mine.length >= MOST_ENTRIES)) {
    return words.memory.profileLimit(MOST_ENTRIES, LONGEST_ENTRY);
  }
  if (replaced) await tx.delete(entries).where(eq(entries.id, replaced.id));
  const id = newId();
  await tx.insert(entries).values({ id, person: person.id, scope: chat.id, field, value, time: call.now });
  await recordSources(tx, id, [{ id: call.origin.event, scope: chat.id }], call.now);
  return { ...(await show(call)), undo: [`me remove ${id}`, ...(replaced ? [`me add ${entryText(replaced)}`] : [])] };
}

async function remove(call: Call, which: string): Promise<Answer> {
  const mine = await profileOf(call.tx, call.audience, call.person.id);
  const doomed = mine.filter((entry, index) => [entry.field, entry.id, String(index + 1)].includes(which));
  if (doomed.length === 0) return call.words.memory.noSuchEntry;
  for (const entry of doomed) await call.tx.delete(entries).where(eq(entries.id, entry.id));
  return show(call);
}

async function show({ tx, audience, person, words, language, timeZone }: Call): Promise<Answer> {
  const mine = await profileOf(tx, audience, person.id);
  const listed = [];
  for (const entry of mine) {
    listed.push({
      text: entryText(entry),
      from: `${await placeName({ tx, words }, entry.scope)}, ${dayOf(entry.time, timeZone)}`,
    });
  }
  const locale = {
    language: words.settings.languages[person.language ?? language],
    timeZone: person.timeZone ?? timeZone,
  };
  return {
    ...words.memory.profile(person.name, locale, listed),
    sources: mine.map(asSource),
  };
}
