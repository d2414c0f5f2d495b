import { and, count, inArray } from "drizzle-orm";
import { bullets, code, lines, md, paragraphs } from "../../core/markdown/write.ts";
import type { Text } from "../../core/reply.ts";
import { glimpse } from "../../core/text.ts";
import { dayOf, stamp } from "../../core/time.ts";
import { accountsOf, heard } from "../../people/audience.ts";
import type { Call, Command } from "../../people/call.ts";
import { messages } from "../../store/schema/memory.ts";
import { shownText } from "../cases.ts";
import { placeName } from "../citation.ts";
import { refOf } from "../refs.ts";
import { type Item, itemsHeard } from "./items.ts";

const MOST_LISTED = 20;

/** An item with where and when it was said. */
export const itemLine = async (call: Call, { kind, scope, time, ...item }: Item): Promise<Text> =>
  md`${glimpse(shownText(call.words, item))} _(${call.words.control.kinds[kind]}, ${await placeName(call, scope)}, ${dayOf(time, call.timeZone)})_`;

export const memoryCommand: Command = {
  name: "memory",
  usage: "",
  personal: () => true,
  async run(call) {
    const { tx, audience, person, words, timeZone } = call;
    const mine = await accountsOf(tx, person.id);
    const items = await itemsHeard(tx, audience, mine);
    const listed = [];
    for (const item of items.slice(0, MOST_LISTED))
      listed.push(md`${code(refOf(item.id))} ${await itemLine(call, item)}`);
    const whole = [];
    for (const { id, kind, scope, time, ...item } of items.length > MOST_LISTED ? items : [])
      whole.push(
        [
          refOf(id),
          words.control.kinds[kind],
          await placeName(call, scope),
          stamp(time, timeZone),
          shownText(words, item).replaceAll("\n", " "),
        ].join("\t"),
      );

    const byChat = await tx
      .select({ chat: messages.chat, count: count() })
      .from(messages)
      .where(and(inArray(messages.author, mine), heard(messages.id, messages.chat)))
      .groupBy(messages.chat)
      .all(audience);
    const talk = [];
    for (const row of byChat) talk.push(`${await placeName(call, row.chat)}: ${row.count}`);

    return {
      ...paragraphs(
        md`**${words.control.held}**`,
        listed.length > 0 ? bullets(listed) : words.control.noItems,
        whole.length > 0 && words.control.restInFile(items.length),
        talk.length > 0 && lines(md`**${words.control.messages}**`, bullets(talk)),
        words.control.memoryHelp,
      ),
      files: whole.length > 0 ? [{ name: "memory.txt", text: whole.join("\n") }] : undefined,
      sources: items,
    };
  },
};
