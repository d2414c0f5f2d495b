import { z } from "zod";
import { MINUTE } from "../core/clock.ts";
import { channelOf } from "../core/ids.ts";
import type { Reply } from "../core/reply.ts";
import { fold } from "../core/text.ts";
import { readValue, writeValue } from "../store/values.ts";
import { action, type Call, type Command } from "./call.ts";
import { bareCode, newCode } from "./codes.ts";
import { findPerson, type PersonRow, updatePerson } from "./directory.ts";

const LASTS = 10 * MINUTE;

export const linkCommand: Command = {
  name: "link",
  bare: /^(remove|\w{5}-\w{5})$/,
  async run(call, args) {
    const { tx, person, chat, words, now } = call;
    // A code that others have seen is spent, whatever comes of it.
    const offer = args ? await readValue(tx, `link ${bareCode(args)}`) : undefined;
    if (offer) await writeValue(tx, `link ${bareCode(args)}`, undefined);
    if (chat.type !== "private") return words.linking.inPrivate;
    if (/^(remove|off|undo|delete)$/.test(fold(args))) return unlink(call);
    if (person.linked) return words.linking.already(person.linked);
    if (!args) {
      const code = newCode();
      await writeValue(tx, `link ${bareCode(code)}`, `${person.id} ${now + LASTS}`);
      return words.linking.code(code);
    }
    const [id = "", until] = offer?.split(" ") ?? [];
    const other = await findPerson(tx, id);
    if (!other || now > Number(until)) return words.linking.wrongCode;
    if (channelOf(other.id) === channelOf(person.id)) return words.linking.samePlatform;
    // Someone may have been talked into typing another's code, so they see whose it is first.
    return {
      ...words.linking.confirm(other),
      buttons: [[linkAction.button(words.linking.yes, { id, until: Number(until) })]],
    };
  },
};

export const linkAction = action({
  name: "link",
  value: z.object({ id: z.string(), until: z.number() }),
  async press({ tx, person, words, now, tell, origin }, { id, until }) {
    const other = await findPerson(tx, id);
    if (!other || other.linked || person.linked || now > until) return { card: words.linking.wrongCode };
    const join = (one: PersonRow, to: PersonRow): Promise<PersonRow> =>
      updatePerson(tx, one.id, {
        linked: to.id,
        language: one.language ?? to.language,
        timeZone: one.timeZone ?? to.timeZone,
      });
    await join(person, other);
    await join(other, person);
    await tell(`linked ${origin.event}`, { chat: other.id }, (theirs) => theirs.linking.linked(person));
    return { card: words.linking.linked(other) };
  },
});

async function unlink({ tx, person, words }: Call): Promise<Reply> {
  for (const id of person.linked ? [person.id, person.linked] : []) await updatePerson(tx, id, { linked: null });
  return words.linking.unlinked;
}
