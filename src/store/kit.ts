import { customType, integer, text } from "drizzle-orm/sqlite-core";

// The schema is written in these words only, because each has an exact counterpart in drizzle/postgres/.
export { index, primaryKey, sqliteTable as table, text, uniqueIndex } from "drizzle-orm/sqlite-core";

export const count = () => integer();

/** Epoch milliseconds. */
export const time = () => integer();

export const flag = () => integer({ mode: "boolean" });

export const oneOf = <T extends string>() => text().$type<T>();

/** Opaque to the database: no query looks inside. */
export const json = <T>() =>
  customType<{ data: T; driverData: string | null }>({
    dataType: () => "text",
    toDriver: (value) => (value == null ? null : JSON.stringify(value)),
    fromDriver: (stored) => JSON.parse(stored ?? "null"),
  })();
