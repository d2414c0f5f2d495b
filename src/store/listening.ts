import type { Db } from "./db.ts";
import { readValue, writeValue } from "./values.ts";

const ADDRESS = "dashboard address";

/** Where the running bot listens, and where people reach that. */
export interface Listening {
  local: string;
  public?: string;
}

export const noteAddress = (db: Db, address: Listening | undefined): Promise<void> =>
  writeValue(db, ADDRESS, address && JSON.stringify(address));

export const addressOf = async (db: Db): Promise<Listening | undefined> =>
  JSON.parse((await readValue(db, ADDRESS)) ?? "null") ?? undefined;
