import { md } from "../core/markdown/write.ts";
import type { Command } from "../people/call.ts";
import { isAdmin } from "../people/directory.ts";
import { deleteMessage, messageAt } from "./history.ts";

export const forgetCommand: Command = {
  name: "forget",
  usage: "",
  changes: () => "forGood",
  async run({ tx, audience, chat, person, quoted, thread, words }) {
    const post = quoted ?? thread;
    const said = await messageAt(tx, audience, chat.id, post);
    if (!said) return words.memory.forgetUsage;
    if (said.author !== person.id && !isAdmin(person)) return md`${words.memory.notYours}`;
    await deleteMessage(tx, chat.id, post);
    return words.memory.forgotten;
  },
};
