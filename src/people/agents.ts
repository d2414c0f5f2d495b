import type { ChatId, PersonId } from "../core/ids.ts";
import type { Db } from "../store/db.ts";
import { findPerson } from "./directory.ts";

const TASKS = "/tasks";

/** An agent's chat is named after it. */
export const taskChatOf = (agent: PersonId): ChatId => agent + TASKS;

/** The settings decide what such a chat may hear, and no admin does. */
export const isTaskChat = async (db: Db, chat: ChatId): Promise<boolean> =>
  chat.endsWith(TASKS) && (await findPerson(db, chat.slice(0, -TASKS.length)))?.is === "agent";
