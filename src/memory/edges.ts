import { inArray, or } from "drizzle-orm";
import { fold } from "../core/text.ts";
import type { Db } from "../store/db.ts";
import { edges } from "../store/schema/knowledge.ts";

export type Edge = typeof edges.$inferSelect;

export const slugOf = (topic: string): string =>
  fold(topic)
    .replaceAll(/[\s_-]+/g, " ")
    .trim();

export const topicNode = (topic: string): string => `topic:${slugOf(topic)}`;

/** The topics that a text names as `[[topic]]` or `[[topic|label]]`. */
export const linkedTopics = (text: string): string[] =>
  [...text.matchAll(/\[\[([^[\]|\n]{1,60})[^[\]\n]{0,60}]]/g)].map(([, topic = ""]) => topic);

export async function addEdges(db: Db, from: string, type: Edge["type"], targets: string[]): Promise<void> {
  for (const to of targets) await db.insert(edges).values({ from, type, to }).onConflictDoNothing();
}

/** Edges hold only ids and topics. Whatever they lead to must still be read through an audience. */
export const edgesAt = (db: Db, nodes: string[]): Promise<Edge[]> =>
  db
    .select()
    .from(edges)
    .where(or(inArray(edges.from, nodes), inArray(edges.to, nodes)));
