import { EventEmitter } from "node:events";
import { sql } from "drizzle-orm";
import type pg from "pg";
import { SECOND, systemClock } from "../../core/clock.ts";
import type { Peers } from "../peers.ts";
import { ALIVE, LIVES, lockOf } from "./locks.ts";
import type { Session } from "./session.ts";

const CHANNEL = "samovar";

export async function peersOf(session: Session, pool: pg.Pool): Promise<Peers> {
  const heard = new EventEmitter();
  session.client.on("notification", ({ payload = "" }) => {
    const gap = payload.indexOf(" ");
    heard.emit(`about ${payload.slice(0, gap)}`, payload.slice(gap + 1));
  });
  await session.query(`LISTEN ${CHANNEL}`);

  const tryLock = async (keys: string): Promise<boolean> =>
    (await session.query(`SELECT pg_try_advisory_lock(${keys})`))[0]?.[0] === true;

  async function withLock(keys: string, work: () => Promise<void>): Promise<boolean> {
    if (!(await tryLock(keys))) return false;
    await work().finally(() => session.query(`SELECT pg_advisory_unlock(${keys})`));
    return true;
  }

  return {
    self: session.number,
    alive: async () => (await session.query(ALIVE)).map(([worker]) => Number(worker)),
    claim: (duty) => tryLock(lockOf(`duty ${duty}`)),
    async inTurn(name, work) {
      // Waiting in Postgres would hold up this worker's writes, and any index that the other is building.
      while (!(await withLock(lockOf(`turn ${name}`), work))) await systemClock.sleep(SECOND / 10);
    },
    async ifDead(worker, work) {
      if (worker !== session.number) await withLock(`${LIVES}, ${worker}`, work);
    },
    async tell(topic, about, db) {
      const news = `${topic} ${about}`;
      if (db) await db.select({ told: sql`1` }).from(sql`pg_notify(${CHANNEL}, ${news})`);
      else await pool.query("SELECT pg_notify($1, $2)", [CHANNEL, news]);
    },
    hear: (topic, listener) => void heard.on(`about ${topic}`, listener),
  };
}
