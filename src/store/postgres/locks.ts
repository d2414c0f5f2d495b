import { hash } from "node:crypto";

/** An advisory lock has two keys. The first keeps ours apart from those of other programs in the database. */
export const LIVES = 0x53414d00;
const DUTIES = LIVES + 1;

const keyOf = (name: string): number => hash("sha256", name, "buffer").readUInt32BE() >>> 1;

/** The keys of a named lock, as SQL. */
export const lockOf = (name: string): string => `${DUTIES}, ${keyOf(name)}`;

/** Workers share this lock. Whatever must have the database to itself takes it alone. */
export const SERVING = lockOf("serving");
export const SERVERS = `SELECT pid FROM pg_locks
  WHERE locktype = 'advisory' AND classid = ${DUTIES} AND objid = ${keyOf("serving")}`;

/** Transactions take turns by this lock, as they do in SQLite, so that one may read and then write. */
export const BEGIN = `BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock(${lockOf("writing")})`;

/** The numbers of the processes that hold their own lock. */
export const ALIVE = `SELECT objid::integer AS worker FROM pg_locks
  WHERE locktype = 'advisory' AND classid = ${LIVES} AND mode = 'ExclusiveLock' AND granted
  AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`;
