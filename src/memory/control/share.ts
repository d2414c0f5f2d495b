import { eq } from "drizzle-orm";
import { z } from "zod";
import { chunked, mapInTurn } from "../../core/lists.ts";
import { lines, md, numbered, paragraphs } from "../../core/markdown/write.ts";
import { fold, glimpse, oneLine } from "../../core/text.ts";
import { scopesOf, TEAM } from "../../people/audience.ts";
import { type Answer, action, type Call, type Command } from "../../people/call.ts";
import { type ChatRow, findChat, findPerson, isAdmin } from "../../people/directory.ts";
import { groupsCalled } from "../../people/lookup.ts";
import type { MembershipDeps } from "../../people/membership.ts";
import { isListedIn, refreshMembership } from "../../people/membership.ts";
import type { Step } from "../../runs/port.ts";
import { newId } from "../../store/id.ts";
import { notes, profileEntries } from "../../store/schema/memory.ts";
import { placeName } from "../citation.ts";
import { addFact, factsAmong } from "../facts/facts.ts";
import { LONGEST_FACT, refusalOf } from "../facts/gate.ts";
import { readFact } from "../facts/remember.ts";
import { recordCopy } from "../sources.ts";
import { findItem, type Item, isTheirs, itemsHeard, itemsMeant } from "./items.ts";
import { itemLine } from "./listing.ts";

const MOST_TARGETS = 7;

export const shareCommand = (deps: MembershipDeps): Command & { readied(step: Step): Promise<undefined> } => ({
  name: "share",
  readied: async ({ origin }) => void (await refreshMembership(deps, origin.person ?? "")),
  usage: "WORDS",
  // Words only bring up a card. Nothing is shared until a person has pressed its button, or typed an item's ref.
  async run(call, args): Promise<Answer> {
    const { tx, audience, chat, person, words } = call;
    const [, what = args, where = ""] =
      /^(.*?) ?\b(?:to|with) (?:the )?(.+)$/i.exec(oneLine(args)) ??
      /^(#\w{5}|) ?(team|团队|(?<=#\w{5} ).+)$/i.exec(oneLine(args)) ??
      [];
    const [named, ...others] = where ? await targetsCalled(call, where) : [];
    if (others.length > 0) return words.admin.ambiguous([named ?? "", ...others]);
    if (where && !named && /^(#\w{5})?$/.test(what)) return words.control.noSuchTarget(where);

    const typed = named ? what : args;
    const meant = await itemsMeant(call, typed);
    if ("exact" in meant && named && !call.byModel) return share(call, meant.exact, named);
    const latest = async (): Promise<Item[]> =>
      (await itemsHeard(tx, audience, [person.id])).filter(({ scope }) => scope === chat.id).slice(0, 1);
    const candidates = "exact" in meant ? [meant.exact] : typed ? meant.candidates : await latest();
    const [only, ...more] = candidates;
    if (!only) return lines(Boolean(typed || call.quoted) && words.control.noneLikeThat, words.control.shareUsage);
    if (more.length === 0) return whereTo(call, only, named);

    const listed = await mapInTurn(candidates, (item) => itemLine(call, item));
    const buttons = candidates.map(({ id }, index) => shareAction.button(`${index + 1}`, { id, only: named }));
    return { ...paragraphs(words.control.shareWhich, numbered(listed)), buttons: [buttons], sources: candidates };
  },
});

export const shareAction = action({
  name: "share",
  value: z.object({ id: z.string(), only: z.string().optional(), to: z.string().optional() }),
  async press(call, { id, only, to }) {
    const item = await findItem(call.tx, call.audience, id);
    if (!item) return { notice: call.words.turn.buttonGone };
    if (!isTheirs(call, item)) return { notice: call.words.memory.notYours };
    return { card: to ? await share(call, item, to) : await whereTo(call, item, only) };
  },
});

/** Only groups that this chat may know of are named in it. */
async function whereTo(call: Call, item: Item, only: string | undefined): Promise<Answer> {
  const buttons = [];
  for (const to of only ? [only] : new Set([TEAM, ...(await scopesOf(call.tx, call.audience))])) {
    if (to !== item.scope && (await mayShareTo(call, to)))
      buttons.push(shareAction.button(await placeName(call, to), { id: item.id, to }));
  }
  if (buttons.length === 0) return call.words.control.nowhereToShare;
  return {
    ...call.words.control.shareWhere(await itemLine(call, item)),
    buttons: chunked(buttons.slice(0, MOST_TARGETS), 2),
    sources: [item],
  };
}

async function targetsCalled(call: Call, typed: string): Promise<string[]> {
  const ids = /^(team|团队)$/.test(fold(typed))
    ? [TEAM]
    : (await groupsCalled(call.tx, typed)).map(({ id }: ChatRow) => id);
  const allowed = [];
  for (const id of ids) if (await mayShareTo(call, id)) allowed.push(id);
  return allowed;
}

/** People share with groups that they are in, and insiders with the team. */
async function mayShareTo({ tx, person, audience }: Call, scope: string): Promise<boolean> {
  if (scope === TEAM) return audience.team === 1 || isAdmin(person);
  const group = await findChat(tx, scope);
  return (
    group?.type === "group" && group.status === "enabled" && (isAdmin(person) || (await isListedIn(tx, person, scope)))
  );
}

async function share(call: Call, item: Item, scope: string): Promise<Answer> {
  const { words } = call;
  if (!isTheirs(call, item)) return md`${words.memory.notYours}`;
  if (!(await mayShareTo(call, scope))) return words.control.nowhereToShare;
  if (item.outside) return words.facts.notTheirWords;
  const refusal = item.kind === "note" || item.kind === "profile" ? undefined : refusalOf(item.text);
  if (refusal) return words.facts.refused(refusal, LONGEST_FACT);
  await recordCopy(call.tx, { id: await copy(call, item, scope), scope }, item.id, call.now);
  return { ...words.control.shared(glimpse(item.text), await placeName(call, scope)), sources: [item] };
}

/** The copy has the item's words and author, and nothing of the talk around it. */
async function copy(call: Call, item: Item, scope: string): Promise<string> {
  const { tx, audience, person } = call;
  const id = newId();
  for (const row of await tx.select().from(notes).where(eq(notes.id, item.id)))
    await tx.insert(notes).values({ ...row, id, scope, author: row.author ?? person.id });
  for (const row of await tx.select().from(profileEntries).where(eq(profileEntries.id, item.id)))
    await tx.insert(profileEntries).values({ ...row, id, scope });
  if (item.kind === "note" || item.kind === "profile") return id;

  const author = (await findPerson(tx, item.author ?? "")) ?? person;
  const [fact] = await factsAmong(tx, audience, [item.id]);
  const said = fact ?? {
    ...(await readFact(item.text, call)),
    speaker: author.id,
    speakerName: author.name,
    time: item.time,
  };
  return (await addFact(call, { ...said, scope, source: call.origin.event, quote: said.text, thread: "", post: null }))
    .id;
}
