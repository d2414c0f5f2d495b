import { eq, like } from "drizzle-orm";
import type { Db } from "./db.ts";
import { values } from "./schema/people.ts";

export async function readValue(db: Db, name: string): Promise<string | undefined> {
  const [row] = await db.select().from(values).where(eq(values.name, name));
  return row?.value;
}

export async function writeValue(db: Db, name: string, value: string | undefined): Promise<void> {
  if (value === undefined) await db.delete(values).where(eq(values.name, name));
  else await db.insert(values).values({ name, value }).onConflictDoUpdate({ target: values.name, set: { value } });
}

/** Every value whose name begins with `prefix`, by the rest of its name, in that order. */
export async function valuesUnder(db: Db, prefix: string): Promise<Map<string, string>> {
  const rows = await db
    .select()
    .from(values)
    .where(like(values.name, `${prefix}%`))
    .orderBy(values.name);
  return new Map(rows.map(({ name, value }) => [name.slice(prefix.length), value]));
}
