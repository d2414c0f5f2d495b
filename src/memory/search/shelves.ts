import { and, gt } from "drizzle-orm";
import { LANGUAGES, type Language } from "../../core/words/catalogue.ts";
import { type Audience, scopesOf } from "../../people/audience.ts";
import { type Db, prepared } from "../../store/db.ts";
import { among, list } from "../../store/lists.ts";
import { shelves } from "../../store/schema/search.ts";

export type Shelf = typeof shelves.$inferSelect;

/** A language is one of the team's once this share of what they wrote is in it. */
const LEAST_SHARE = 0.02;

const ofScopes = prepared((db) =>
  db
    .select()
    .from(shelves)
    .where(and(among(shelves.scope, "scopes"), gt(shelves.items, 0))),
);

/** The parts of the index that an audience may search. */
export const shelvesOf = async (db: Db, audience: Audience): Promise<Shelf[]> =>
  ofScopes(db).all({ scopes: list(await scopesOf(db, audience)) });

export const totalOf = (held: Shelf[], column: "items" | "length" | Language): number =>
  held.reduce((sum, shelf) => sum + shelf[column], 0);

/** The languages that an audience's chats are written in, the commonest first. Any Latin text counts as English. */
export async function languagesIn(db: Db, audience: Audience): Promise<Language[]> {
  const held = await shelvesOf(db, audience);
  return LANGUAGES.filter((language) => totalOf(held, language) > totalOf(held, "items") * LEAST_SHARE).sort(
    (one, other) => totalOf(held, other) - totalOf(held, one),
  );
}
