import { z } from "zod";
import { type Audience, accountsOf, TEAM } from "../../people/audience.ts";
import { type ChatRow, findChat } from "../../people/directory.ts";
import type { Db } from "../../store/db.ts";
import { addEdges } from "../edges.ts";
import { recall } from "../search/recall.ts";
import { type Fact, supersede, type Writing } from "./facts.ts";

export const Relation = z.enum(["same", "replaces", "contradicts", "causedBy"]);

/** Whether a chat may change what is filed under `scope`: its own memory, which open groups share. */
export async function owns(db: Db, chat: ChatRow, scope: string): Promise<boolean> {
  if (scope === chat.id) return true;
  return (
    chat.type === "group" && chat.kind === "open" && (scope === TEAM || (await findChat(db, scope))?.kind === "open")
  );
}

/** The facts of a chat's own memory that some texts may repeat, replace or contradict. */
export async function factsNear(
  db: Db,
  audience: Audience,
  chat: ChatRow,
  texts: string[],
  now: number,
): Promise<Fact[]> {
  const near = new Map<string, Fact>();
  for (const text of texts) {
    for (const hit of await recall(db, audience, [text], { limit: 20, now, explicit: true })) {
      if (hit.kind === "fact" && hit.item.status !== "superseded" && (await owns(db, chat, hit.item.scope)))
        near.set(hit.item.id, hit.item);
    }
  }
  return [...near.values()];
}

/**
 * A model says how two facts relate, and this decides what follows. People may change their own minds, and a team its
 * decisions. Any other clash between two people keeps both facts.
 */
export async function relate(
  writing: Writing,
  fact: Fact,
  known: Fact,
  relation: z.infer<typeof Relation>,
): Promise<void> {
  if (relation === "same") return;
  if (relation === "causedBy") return addEdges(writing.tx, fact.id, "causedBy", [known.id]);
  const sameSpeaker = (await accountsOf(writing.tx, fact.speaker)).includes(known.speaker);
  const redecided = relation === "replaces" && fact.kind === "decision" && known.kind === "decision";
  return sameSpeaker || redecided
    ? supersede(writing, fact, known)
    : addEdges(writing.tx, fact.id, "contradicts", [known.id]);
}
