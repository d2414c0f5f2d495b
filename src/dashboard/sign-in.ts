import { hash, randomBytes } from "node:crypto";
import type { SQL } from "drizzle-orm";
import { and, eq, gt, lte } from "drizzle-orm";
import { DAY, MINUTE } from "../core/clock.ts";
import { paragraphs } from "../core/markdown/write.ts";
import type { Command } from "../people/call.ts";
import type { Db } from "../store/db.ts";
import { addressOf } from "../store/listening.ts";
import { signIns } from "../store/schema/operating.ts";

export const LINK_MINUTES = 10;
export const VISIT_LASTS = 7 * DAY;

const digestOf = (secret: string): string => hash("sha256", secret, "base64url");

async function issue(db: Db, kind: "link" | "visit", person: string, expiresAt: number): Promise<string> {
  const secret = randomBytes(24).toString("base64url");
  await db.insert(signIns).values({ digest: digestOf(secret), kind, person, expiresAt });
  return secret;
}

const valid = (kind: "link" | "visit", secret: string, now: number): SQL | undefined =>
  and(eq(signIns.digest, digestOf(secret)), eq(signIns.kind, kind), gt(signIns.expiresAt, now));

export async function newLink(db: Db, base: string, person: string, now: number): Promise<string> {
  await db.delete(signIns).where(lte(signIns.expiresAt, now));
  return `${base}/dashboard/sign-in?key=${await issue(db, "link", person, now + LINK_MINUTES * MINUTE)}`;
}

/** Uses a link up, and returns the secret of the visit that it opens. */
export const redeem = (db: Db, key: string, now: number): Promise<string | undefined> =>
  db.atomically(async (tx) => {
    const [link] = await tx
      .delete(signIns)
      .where(valid("link", key, now))
      .returning();
    return link && issue(tx, "visit", link.person, now + VISIT_LASTS);
  });

export const visitorOf = async (db: Db, secret: string, now: number): Promise<string | undefined> =>
  (
    await db
      .select()
      .from(signIns)
      .where(valid("visit", secret, now))
      .get()
  )?.person;

/** On every device, so that a lost one can be signed out from another. */
export async function signOut(db: Db, person: string): Promise<void> {
  await db.delete(signIns).where(eq(signIns.person, person));
}

/** It has no `usage`, so no model can ask for a link, or see one. */
export const dashboardCommand: Command = {
  name: "dashboard",
  personal: () => true,
  async run({ tx, person, words: { health: say }, now }) {
    const address = await addressOf(tx);
    if (!address) return say.noDashboard;
    const url = await newLink(tx, address.public ?? address.local, person.id, now);
    return paragraphs(say.signIn(url, LINK_MINUTES), !address.public && say.onlyLocal);
  },
};
