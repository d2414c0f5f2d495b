import { md } from "../core/markdown/write.ts";
import type { Reply } from "../core/reply.ts";
import { oneLine } from "../core/text.ts";
import { members } from "../store/schema/people.ts";
import type { Call } from "./call.ts";
import { isOwner } from "./directory.ts";
import { groupsCalled, peopleCalled } from "./lookup.ts";

/** `NAME to CHAT` or `remove NAME from CHAT`. No platform can say who is in an imported chat, so an owner does. */
export async function nameReader({ tx, person, words, now }: Call, args: string): Promise<Reply> {
  const { admin } = words;
  if (!isOwner(person)) return md`${words.turn.needs.owner}`;
  const [, removing, who = "", where = ""] =
    /^(?:(remove) |add )?(.+?) (?:to|from|of|for) (.+)$/i.exec(oneLine(args)) ?? [];
  if (!who) return admin.usage;
  const readers = await peopleCalled(tx, who);
  const groups = (await groupsCalled(tx, where)).filter(({ status }) => status === "imported");
  const [reader] = readers;
  const [group] = groups;
  if (!reader) return admin.unknown(who);
  if (!group) return admin.notImported(where);
  const unclear = [readers, groups].find((found) => found.length > 1);
  if (unclear) return admin.ambiguous(unclear.map(({ id }) => id));

  const set = { present: !removing, checkedAt: now };
  await tx
    .insert(members)
    .values({ person: reader.id, chat: group.id, ...set })
    .onConflictDoUpdate({ target: [members.person, members.chat], set });
  return admin.reader(reader.name, group.title, set.present);
}
