import { and, asc, eq, or } from "drizzle-orm";
import { lines, md, paragraphs } from "../core/markdown/write.ts";
import { REDACTED } from "../core/redact.ts";
import { firstWord, fold } from "../core/text.ts";
import { type Audience, heard } from "../people/audience.ts";
import type { Answer, Call, Command } from "../people/call.ts";
import { isAdmin, isNobody } from "../people/directory.ts";
import { arg, type Db, prepared } from "../store/db.ts";
import { newId } from "../store/id.ts";
import { instructions } from "../store/schema/knowledge.ts";
import { recordSources } from "./sources.ts";

export type Instruction = typeof instructions.$inferSelect;

/** Characters, for one group or one person in a chat. They are in every prompt. */
const ROOM = 1500;

const inForce = prepared((db) =>
  db
    .select()
    .from(instructions)
    .where(
      and(
        or(eq(instructions.scope, arg("here")), eq(instructions.scope, arg("also"))),
        or(eq(instructions.forAll, true), eq(instructions.author, arg("person"))),
        heard(instructions.id, instructions.scope),
      ),
    )
    .orderBy(asc(instructions.id)),
);

/** Those that hold in the audience's own chat when `person` is asking. */
export const instructionsFor = (db: Db, audience: Audience, person: string): Promise<Instruction[]> =>
  inForce(db).all({ ...audience, person });

const isListing = (args: string): boolean => /^(list|show|help|remove|delete|drop|off|clear)?$/.test(fold(args));
const REMOVING = /^(remove|delete|drop) #?([\da-f-]+)$/;

export const alwaysCommand: Command = {
  name: "always",
  usage: "RULE",
  changes: (args) => !isListing(args) && (REMOVING.test(fold(args)) ? "forGood" : "reversibly"),
  async run(call, args): Promise<Answer> {
    const { tx, audience, chat, person, words, now } = call;
    const all = await instructionsFor(tx, audience, person.id);
    if (isListing(args)) return list(call, all);
    if (isNobody(person)) return words.turn.anonymous;
    const [, , which] = REMOVING.exec(fold(args).replace(/\s+/, " ")) ?? [];
    if (which)
      return remove(
        call,
        all,
        all.find(({ id }, index) => which === id || which === `${index + 1}`),
      );

    const onlyMine = /^for me\b/.test(fold(args));
    const text = (onlyMine ? firstWord(firstWord(args)[1])[1] : args).replaceAll(/\s+/g, " ");
    const forAll = chat.type === "private" || (isAdmin(person) && !onlyMine);
    const alike = all.filter((one) => one.forAll === forAll);
    if (text.includes(REDACTED)) return words.facts.refused("secret", ROOM);
    if (!text || alike.some((one) => fold(one.text) === fold(text))) return list(call, all);
    if (alike.reduce((length, one) => length + one.text.length, text.length) > ROOM)
      return words.instructions.full(ROOM);

    const id = newId();
    await tx.insert(instructions).values({ id, scope: chat.id, author: person.id, forAll, text, time: now });
    await recordSources(tx, id, [{ id: call.origin.event, scope: chat.id }], now);
    return { ...words.instructions.added(text, forAll ? undefined : person.name), undo: [`always remove ${id}`] };
  },
};

function list({ words }: Call, all: Instruction[]): Answer {
  const listed = all.map(
    ({ text, forAll }, index) => md`${index + 1}. ${text}${forAll ? "" : md` _(${words.instructions.onlyYours})_`}`,
  );
  return {
    ...paragraphs(all.length > 0 ? lines(...listed) : words.instructions.none, words.instructions.usage),
    sources: all,
  };
}

async function remove(call: Call, all: Instruction[], doomed: Instruction | undefined): Promise<Answer> {
  if (!doomed) return list(call, all);
  if (doomed.forAll && call.chat.type === "group" && !isAdmin(call.person)) return md`${call.words.turn.needs.admin}`;
  await call.tx.delete(instructions).where(eq(instructions.id, doomed.id));
  return { ...call.words.instructions.removed(doomed.text), sources: [doomed] };
}
