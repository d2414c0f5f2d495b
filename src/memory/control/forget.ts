import { ne } from "drizzle-orm";
import { z } from "zod";
import { mapInTurn } from "../../core/lists.ts";
import { lines, md, numbered, paragraphs } from "../../core/markdown/write.ts";
import type { Reply } from "../../core/reply.ts";
import { pointsAtQuote } from "../../core/small-talk.ts";
import { fold, glimpse } from "../../core/text.ts";
import type { Outbox } from "../../outbox/outbox.ts";
import type { Answer, Pressed } from "../../people/call.ts";
import { type Action, action, type Call, type Command } from "../../people/call.ts";
import { isAdmin, isNobody } from "../../people/directory.ts";
import type { Runs } from "../../runs/port.ts";
import { facts } from "../../store/schema/knowledge.ts";
import { factsWhere } from "../facts/facts.ts";
import { eventAt } from "../history.ts";
import { seedsOf, withDerived } from "./doomed.ts";
import type { Forgetting } from "./erase.ts";
import type { Item } from "./items.ts";
import { findItem, isTheirs, itemsMeant } from "./items.ts";
import { itemLine } from "./listing.ts";

const EVERYTHING = /^(everything|all|me|everything (of mine|about me)|全部|所有)$/;

/** `/forget` and its buttons only choose what is to go. A run does the erasing, and then confirms in their place. */
export function forgetting({ runs, outbox }: { runs: Runs; outbox: Outbox }): { command: Command; action: Action } {
  async function begin({ tx, origin, key, words }: Call, what: Forgetting): Promise<Reply> {
    await runs.start("forget", { what, key }, { id: `forget ${origin.event}`, origin, tx });
    return words.control.forgetting;
  }

  /** What else would go, though nobody said it in this item, is named first. */
  async function beginOrWarn(call: Call, { id }: Item): Promise<Answer> {
    const seeds = await seedsOf(call.tx, { item: id });
    const doomed = await withDerived(call.tx, seeds);
    const others = (await factsWhere(call.tx, call.audience, ne(facts.status, "superseded"))).filter(
      (fact) => doomed.has(fact.id) && !seeds.ids.includes(fact.source) && fact.kind === "decision",
    );
    if (others.length === 0) return begin(call, { item: id });
    const { control } = call.words;
    return {
      ...control.alsoGoes(others.slice(0, 5).map(({ text }) => glimpse(text))),
      buttons: [
        [
          forgetAction.button(control.forget, { id, sure: true }),
          forgetAction.button(control.keep, { id, sure: false }),
        ],
      ],
      sources: others,
    };
  }

  const forgetAction = action({
    name: "forget",
    value: z.union([
      z.object({ id: z.string(), sure: z.boolean().optional() }),
      z.object({ person: z.string(), sure: z.boolean() }),
    ]),
    async press(call, choice): Promise<Pressed> {
      const { words } = call;
      if ("person" in choice) {
        if (choice.person !== call.person.id) return { notice: words.control.onlyThemselves };
        return { card: choice.sure ? await begin(call, { person: choice.person }) : words.control.kept };
      }
      const item = await findItem(call.tx, call.audience, choice.id);
      if (!item) return { notice: words.turn.buttonGone };
      if (!isTheirs(call, item)) return { notice: words.memory.notYours };
      if (choice.sure === undefined) return { card: await beginOrWarn(call, item) };
      return { card: choice.sure ? await begin(call, { item: item.id }) : words.control.kept };
    },
  });

  /** A command, or an answer of the bot's own, is no item of memory, but its text is on record too. */
  async function repliedTo(call: Call): Promise<Reply | undefined> {
    const { tx, chat, person, quoted = "", words } = call;
    const ours = await outbox.replyAt(tx, chat.id, quoted);
    const event = await eventAt(tx, ours ? { id: ours.event } : { chat: chat.id, post: quoted });
    if (!event) return undefined;
    if (event.person !== person.id && !isAdmin(person)) return md`${words.memory.notYours}`;
    return begin(call, ours ? { answerTo: event.id } : { item: event.id });
  }

  const command: Command = {
    name: "forget",
    bare: /^(everything|#\w{5})$/,
    usage: "WORDS",
    // A model only brings up the card. A person's click or own command does the rest.
    async run(call, args) {
      const { person, words } = call;
      if (isNobody(person)) return words.turn.anonymous;
      if (EVERYTHING.test(fold(args))) {
        const choice = (label: string, sure: boolean) => forgetAction.button(label, { person: person.id, sure });
        return {
          ...words.control.sure(person.name),
          buttons: [[choice(words.control.forgetAll, true), choice(words.control.keep, false)]],
        };
      }
      const meant = await itemsMeant(call, args);
      if ("exact" in meant && !call.byModel)
        return isTheirs(call, meant.exact) ? beginOrWarn(call, meant.exact) : md`${words.memory.notYours}`;
      const candidates = "exact" in meant ? [meant.exact] : meant.candidates;
      const usage = lines(Boolean(args || call.quoted) && words.control.noneLikeThat, words.control.forgetUsage);
      if (candidates.length === 0) return (pointsAtQuote(args) && (await repliedTo(call))) || usage;

      const listed = await mapInTurn(candidates, (item) => itemLine(call, item));
      const buttons = candidates.map(({ id }, index) =>
        forgetAction.button(`${words.control.forget} ${index + 1}`, { id }),
      );
      return { ...paragraphs(words.control.forgetWhich, numbered(listed)), buttons: [buttons], sources: candidates };
    },
  };
  return { command, action: forgetAction };
}
