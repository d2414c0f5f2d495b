import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { eq, inArray, lt, max } from "drizzle-orm";
import { type Clock, HOUR } from "../../core/clock.ts";
import { messageOf } from "../../core/errors.ts";
import type { Log } from "../../core/log.ts";
import type { Db } from "../../store/db.ts";
import type { Peers } from "../../store/peers.ts";
import { workspaceFiles as files } from "../../store/postgres/schema.ts";
import { Mirror, rowsOf } from "./mirror.ts";
import { erase, familyOf, type Workspaces, workspaces } from "./workspace.ts";

const COPIES = /^workspaces-(\d+)$/;
/** Far longer than a command may run in a copy. */
const COPY_LASTS = HOUR;

export interface SharedWorkspaces extends Workspaces {
  /** Deletes the copies that this worker has not used lately, and those that dead workers have left on this machine. */
  tidy(): Promise<void>;
  close(): Promise<void>;
}

interface Family {
  mirrors: Map<string, Mirror>;
  queue: Promise<unknown>;
  usedAt: number;
}

/** Workspaces whose files are in Postgres. A worker works on a copy of its own, in the data folder. */
export function sharedWorkspaces(
  home: string,
  { db, peers, clock, log }: { db: Db; peers: Peers; clock: Clock; log: Log },
): SharedWorkspaces {
  const root = join(home, `workspaces-${peers.self}`);
  const copies = workspaces(root);
  const families = new Map<string, Family>();

  function inTurn<T>(id: string, work: (family: Family) => Promise<T>): Promise<T> {
    const family = families.get(familyOf(id)) ?? { mirrors: new Map(), queue: Promise.resolve(), usedAt: 0 };
    families.set(familyOf(id), family);
    family.usedAt = clock.now();
    const result = family.queue.then(() => work(family));
    family.queue = result.catch(() => {});
    return result;
  }

  const dropCopy = (id: string): Promise<void> =>
    inTurn(id, ({ mirrors }) => {
      if (id === familyOf(id)) mirrors.clear();
      else mirrors.delete(id);
      return copies.remove(id);
    });

  /** Files that were still being stored from here when a workspace was removed must not bring it back. */
  async function dropRemains(id: string): Promise<void> {
    await dropCopy(id);
    if (id === familyOf(id)) await db.delete(files).where(eq(files.family, id));
  }

  peers.hear("workspace", (news) => {
    const from = news.slice(0, news.indexOf(" "));
    const id = news.slice(news.indexOf(" ") + 1);
    // A copy with a space in its name is made anew at once, perhaps here, and is brought up to date when it is used.
    if (Number(from) !== peers.self && families.has(id))
      dropRemains(id).catch((error) =>
        log.warn({ error: messageOf(error) }, "A workspace's copy could not be deleted"),
      );
  });

  return {
    open(id) {
      const copy = copies.open(id);
      const mirrored = <T>(work: (mirror: Mirror) => Promise<T>): Promise<T> =>
        inTurn(id, ({ mirrors }) => {
          const mirror = mirrors.get(id) ?? new Mirror(copy, db, clock);
          mirrors.set(id, mirror);
          return work(mirror);
        });
      const upToDate = <T>(work: () => Promise<T>): Promise<T> => mirrored((mirror) => mirror.pull().then(work));
      return {
        id,
        folder: () => upToDate(copy.folder),
        keep: () => mirrored((mirror) => mirror.push()),
        write: (path, content) =>
          mirrored(async (mirror) => {
            await mirror.pull();
            await copy.write(path, content);
            await mirror.push();
          }),
        read: (path) => upToDate(() => copy.read(path)),
        bytes: (path) => upToDate(() => copy.bytes(path)),
        list: () => upToDate(copy.list),
      };
    },
    exists: async (id) => (await db.select({ path: files.path }).from(files).where(rowsOf(id)).limit(1)).length > 0,
    async remove(id) {
      await db.atomically(async (tx) => {
        await tx.delete(files).where(id === familyOf(id) ? eq(files.family, id) : rowsOf(id));
        await peers.tell("workspace", `${peers.self} ${id}`, tx);
      });
      if (families.has(familyOf(id))) await dropRemains(id);
    },
    async sweep(olderThan) {
      const old = db
        .select({ workspace: files.workspace })
        .from(files)
        .groupBy(files.workspace)
        .having(lt(max(files.time), olderThan));
      await db.delete(files).where(inArray(files.workspace, old));
    },
    async tidy() {
      const isStale = ({ usedAt }: Family): boolean => usedAt < clock.now() - COPY_LASTS;
      for (const [id, family] of families) {
        if (!isStale(family)) continue;
        const dropped = dropCopy(id);
        const { queue } = family;
        await dropped;
        if (family.queue === queue) families.delete(id);
      }
      // Listed first: a worker that starts in between is then not mistaken for a dead one.
      const names = await readdir(home);
      const alive = await peers.alive();
      for (const name of names) {
        const worker = COPIES.exec(name)?.[1];
        if (worker && !alive.includes(Number(worker))) await erase(join(home, name));
      }
    },
    close: () => erase(root),
  };
}
