import type { Stats } from "node:fs";
import { and, eq, type SQL } from "drizzle-orm";
import type { Clock } from "../../core/clock.ts";
import type { Db } from "../../store/db.ts";
import { newId } from "../../store/id.ts";
import { workspaceFiles as files } from "../../store/postgres/schema.ts";
import { ToolError } from "../tool.ts";
import { placeFile, readBytes, removeFile } from "./files.ts";
import { WORKSPACE_LIMITS } from "./limits.ts";
import { walk } from "./tree.ts";
import { erase, familyOf, type Workspace } from "./workspace.ts";

const LIMITS = { ...WORKSPACE_LIMITS, readBytes: WORKSPACE_LIMITS.fileBytes };

export const rowsOf = (id: string): SQL | undefined => and(eq(files.family, familyOf(id)), eq(files.workspace, id));

const stampOf = (stats?: Stats): string => [stats?.ino, stats?.size, stats?.mtimeMs, stats?.mode].join();

/**
 * Keeps a folder and a workspace's rows alike. It goes file by file, so runs on two workers can share a workspace, and
 * of two writes to one file the later stands. Only plain files travel. Calls must not overlap.
 */
export class Mirror {
  readonly #copy: Workspace;
  readonly #db: Db;
  readonly #clock: Clock;
  /** By path, how each file stood on both sides when they were last alike. */
  readonly #known = new Map<string, { version: string; stamp: string }>();

  constructor(copy: Workspace, db: Db, clock: Clock) {
    this.#copy = copy;
    this.#db = db;
    this.#clock = clock;
  }

  /** Takes up what other workers have stored. */
  async pull(): Promise<void> {
    try {
      await this.#pull();
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
      // Something that does not travel, such as an empty folder, stands where a file belongs.
      await erase(await this.#copy.folder());
      this.#known.clear();
      await this.#pull();
    }
  }

  /** Stores what has changed in the folder. */
  async push(): Promise<void> {
    const { id } = this.#copy;
    const folder = await this.#copy.folder();
    const present = await filesIn(folder);
    for (const path of this.#known.keys()) {
      if (present.has(path)) continue;
      await this.#db.delete(files).where(this.#row(path));
      this.#known.delete(path);
    }
    let room = LIMITS.diskBytes;
    for (const [path, stats] of [...present].slice(0, LIMITS.entries)) {
      // A command that was stopped for it may have left more than a workspace holds.
      room -= stats.size;
      if (room < 0 || this.#known.get(path)?.stamp === stampOf(stats)) continue;
      const content = await readBytes(folder, path, LIMITS).catch((error) => {
        if (!(error instanceof ToolError)) throw error;
      });
      if (!content) continue;
      const row = { family: familyOf(id), workspace: id, path, version: newId(), mode: stats.mode & 0o777 };
      await this.#db.atomically(async (tx) => {
        await tx.delete(files).where(this.#row(path));
        await tx.insert(files).values({ ...row, content, time: this.#clock.now() });
      });
      this.#known.set(path, { version: row.version, stamp: stampOf(stats) });
    }
  }

  async #pull(): Promise<void> {
    const folder = await this.#copy.folder();
    const stored = await this.#db
      .select({ path: files.path, version: files.version })
      .from(files)
      .where(rowsOf(this.#copy.id));
    const paths = new Set(stored.map(({ path }) => path));
    for (const path of this.#known.keys()) {
      if (paths.has(path)) continue;
      await removeFile(folder, path);
      this.#known.delete(path);
    }
    for (const { path, version } of stored) {
      if (this.#known.get(path)?.version === version) continue;
      const file = await this.#db.select().from(files).where(this.#row(path)).get();
      if (!file) continue;
      const stats = await placeFile(folder, path, file.content, file.mode);
      this.#known.set(path, { version: file.version, stamp: stampOf(stats) });
    }
  }

  #row(path: string): SQL | undefined {
    return and(rowsOf(this.#copy.id), eq(files.path, path));
  }
}

async function filesIn(folder: string): Promise<Map<string, Stats>> {
  const found = new Map<string, Stats>();
  await walk(folder, ({ path, stats }) => stats.isFile() && found.set(path, stats));
  return found;
}
