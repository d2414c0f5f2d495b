import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { messageOf, SetupError } from "../core/errors.ts";
import { lockFolder } from "../store/lock.ts";
import type { Store } from "../store/sqlite.ts";
import { openSqlite } from "../store/sqlite.ts";

/** Claims the data folder for this process, and opens its database. */
export function openFolder(home: string): { store: Store; unlock(): void } {
  let unlock: (() => void) | undefined;
  try {
    mkdirSync(home, { recursive: true, mode: 0o700 });
    unlock = lockFolder(home);
    return { store: openSqlite(join(home, "samovar.db")), unlock };
  } catch (error) {
    unlock?.();
    if (error instanceof SetupError) throw error;
    throw new SetupError(
      `The data folder ${home} cannot be used (${messageOf(error)}). Set SAMOVAR_HOME to a folder that this user can write.`,
    );
  }
}
