import { and, eq, inArray } from "drizzle-orm";
import type { Amount } from "../../core/budget.ts";
import type { ChatId, PersonId } from "../../core/ids.ts";
import { idsOf } from "../../core/lists.ts";
import { setLimit } from "../../model/budget/accounts.ts";
import { taskChatOf } from "../../people/agents.ts";
import { enableChat, findChat, findPerson, notePerson, updateChat } from "../../people/directory.ts";
import type { Db } from "../../store/db.ts";
import { chats, people } from "../../store/schema/people.ts";

/** Another program that may hand us tasks. */
export interface Agent {
  id: PersonId;
  name: string;
  /** A group that nobody else is in. It is the scope of all that the agent says. */
  chat: ChatId;
  /** It may draw on the team's memory. */
  team: boolean;
  /** For a day. Without one it has a person's. */
  budget?: Partial<Amount>;
}

/** Makes the directory match the settings. An agent that was taken off them keeps its memory, and loses its access. */
export const enrolAgents = (db: Db, agents: Agent[], now: number): Promise<void> =>
  db.atomically(async (tx) => {
    const everEnrolled = await tx.select({ id: people.id }).from(people).where(eq(people.is, "agent"));
    const dropped = idsOf(everEnrolled).filter((id) => !idsOf(agents).includes(id));
    await tx
      .update(chats)
      .set({ status: "removed" })
      .where(and(inArray(chats.id, dropped.map(taskChatOf)), eq(chats.status, "enabled")));

    for (const { id, name, chat, team, budget } of agents) {
      const agent = await notePerson(tx, { id, name, is: "agent" }, await findPerson(tx, id));
      const status = (await findChat(tx, chat))?.status ?? "removed";
      if (status === "removed")
        await enableChat(tx, { id: chat, type: "group", title: `Tasks of ${name}` }, agent, now);
      await updateChat(tx, chat, { kind: team ? "private" : "guest" });
      const amount = { tokens: budget?.tokens ?? null, micros: budget?.micros ?? null };
      // The chat's budget also covers background work, which counts against no person.
      for (const limit of budget ? [`person ${id}`, `chat ${chat}`] : []) await setLimit(tx, limit, amount);
    }
  });
