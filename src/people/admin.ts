import { eq, ne } from "drizzle-orm";
import { md } from "../core/markdown/write.ts";
import type { Reply } from "../core/reply.ts";
import { firstWord, fold } from "../core/text.ts";
import { chats, people } from "../store/schema/people.ts";
import { isTaskChat } from "./agents.ts";
import type { Call, Command } from "./call.ts";
import { type ChatRow, isAdmin, isNobody, isOwner, type PersonRow, setRole, updateChat } from "./directory.ts";
import { KINDS, setKind } from "./groups.ts";
import { groupsCalled, peopleCalled } from "./lookup.ts";
import { nameReader } from "./readers.ts";
import { settleKnock } from "./strangers.ts";

const ROLE_AFTER = {
  promote: "admin",
  demote: "approved",
  approve: "approved",
  block: "blocked",
  unblock: "none",
} as const;
type Verb = keyof typeof ROLE_AFTER;
const isVerb = (word: string): word is Verb => Object.hasOwn(ROLE_AFTER, word);

const isListing = (args: string): boolean => /^(list|people|groups)?$/.test(fold(args));

export const adminCommand: Command = {
  name: "admin",
  needs: "admin",
  bare: /^(list|(promote|demote|approve|block|unblock|kind) \S+)$/,
  personal: isListing,
  usage: "[help]",
  changes: (args) => !isListing(args) && fold(args) !== "help" && "forGood",
  async run(call, args) {
    if (isListing(args)) return list(call);
    const [verb, target] = firstWord(args);
    if (verb === "kind") return changeKind(call, target);
    if (verb === "reader") return nameReader(call, target);
    if (!isVerb(verb) || !target) return call.words.admin.usage;

    const groups = verb === "block" || verb === "unblock" ? await groupsMeant(call, target) : [];
    const named = await peopleCalled(call.tx, target);
    const [found, ...others] = [...groups, ...named];
    if (found && others.length > 0) return call.words.admin.ambiguous([found, ...others].map((one) => one.id));
    if (found) return "title" in found ? changeGroup(call, found, verb) : changePerson(call, found, verb);
    const [, channel, id] = /^(telegram|slack):(\d+|[uw]\w+)$/.exec(fold(target)) ?? [];
    if (!id) return call.words.admin.unknown(target);
    const unseen = `${channel}:${id.toUpperCase()}`;
    return changePerson(call, { ...call.person, id: unseen, name: unseen, role: "none", is: "person" }, verb);
  },
};

async function list({ tx, words }: Call): Promise<Reply> {
  const withRole = await tx.select().from(people).where(ne(people.role, "none")).orderBy(people.role, people.name);
  const groups = await tx.select().from(chats).where(eq(chats.type, "group")).orderBy(chats.title);
  return words.admin.list(withRole, groups);
}

const groupsMeant = async ({ tx, chat }: Call, target: string): Promise<ChatRow[]> =>
  /^(here|this group)?$/.test(fold(target)) ? [chat].filter(({ type }) => type === "group") : groupsCalled(tx, target);

async function changePerson(call: Call, person: PersonRow, verb: Verb): Promise<Reply> {
  const { admin, turn } = call.words;
  if (isOwner(person)) return admin.ownersStay;
  if ((verb === "promote" || isAdmin(person)) && !isOwner(call.person)) return md`${turn.needs.owner}`;
  if (verb !== "block" && verb !== "unblock" && isNobody(person)) return admin.notAPerson;
  const applies = { demote: isAdmin(person), approve: !isAdmin(person), unblock: person.role === "blocked" };
  const role = { promote: true, block: true, ...applies }[verb] ? ROLE_AFTER[verb] : person.role;
  await setRole(call.tx, person.id, role);
  if (person.role === "waiting" && role !== "waiting") await settleKnock(call, person, call.person, role !== "blocked");
  return admin.personIs(person.name, role);
}

async function changeGroup(call: Call, group: ChatRow, verb: Verb): Promise<Reply> {
  if (group.status === "imported") return call.words.admin.onlyImported(group.title);
  const blocked = verb === "block";
  if (blocked || group.status === "blocked")
    await updateChat(call.tx, group.id, blocked ? { status: "blocked" } : { status: "enabled", enabledAt: call.now });
  return blocked ? call.words.admin.groupBlocked(group.id) : call.words.admin.groupUnblocked(group.id);
}

async function changeKind(call: Call, args: string): Promise<Reply> {
  const [word, target] = firstWord(args);
  const kind = KINDS.find((candidate) => candidate === word);
  const [group, ...others] = await groupsMeant(call, target);
  if (!kind || (!group && !target)) return call.words.admin.usage;
  if (!group) return call.words.admin.unknown(target);
  if (others.length > 0) return call.words.admin.ambiguous([group, ...others].map((one) => one.id));
  if (await isTaskChat(call.tx, group.id)) return md`${call.words.groups.ofAnAgent}`;
  if (!(await setKind(call, group, kind))) return md`${call.words.groups.mustStayGuest}`;
  if (group.id === call.chat.id) return call.words.groups.kindChosen(kind, call.person.name);
  if (group.status === "imported") return call.words.groups.kindChosen(kind, call.person.name);
  await call.tell(`kind ${call.origin.event}`, { chat: group.id }, (words) =>
    words.groups.kindChosen(kind, call.person.name),
  );
  return call.words.admin.kindSet(group.id, kind);
}
