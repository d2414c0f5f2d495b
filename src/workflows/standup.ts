import { eq } from "drizzle-orm";
import { answerStep, sayStep } from "../agents/answer.ts";
import { choiceButton, choiceOf } from "../agents/choices.ts";
import type { Answered } from "../agents/question.ts";
import { askAside } from "../agents/question.ts";
import type { Services } from "../agents/services.ts";
import { DAY, HOUR } from "../core/clock.ts";
import type { Source } from "../core/source.ts";
import { fold } from "../core/text.ts";
import { durationOf, stamp } from "../core/time.ts";
import { answerOf } from "../outbox/address.ts";
import { membersOf } from "../people/membership.ts";
import { presentId } from "../people/moving.ts";
import type { Run, Workflow } from "../runs/port.ts";
import { recordCause } from "../store/causes.ts";
import type { Db } from "../store/db.ts";
import { members } from "../store/schema/people.ts";

const USUALLY_LASTS = 2 * HOUR;
const LASTS_AT_MOST = 3 * DAY;
const MOST_ASKED = 50;
const LONGEST_UPDATE = 1500;
const UPDATE = "update";
/** "No" is not among them, since it answers "Any blockers?". */
const SKIPS = /^(skip|cancel|跳过|取消)[.!。！]*$/;

/** What one person has agreed to have posted. With no `text`, that is nothing. */
interface Update {
  person: string;
  text?: string;
  /** The events in which they wrote it and agreed. */
  events: string[];
}

interface Asking {
  standup: string;
  group: { id: string; title: string };
  question: string;
  deadline: number;
}

/** Asks each member of a group in private, and posts their own words once all have had their say or time is up. No model sees them. */
export const standup =
  (services: Services): Workflow<{ input: string }> =>
  async (run, { input }) => {
    const { db, clock, outbox, runs, voices } = services;
    const { chat, words, timeZone } = await voices.scene(db, run.origin);
    if (chat.type !== "group") return sayStep(services, run, words.standup.onlyInGroups);
    const { lasts, question } = termsIn(input);

    const { people, deadline } = await run.step("find the members", async () => ({
      people: (await membersOf(services, chat.id)).slice(0, MOST_ASKED).map(({ id, name }) => ({ id, name })),
      deadline: clock.now() + lasts,
    }));
    await run.step("ask them", (step) =>
      db.atomically(async (tx) => {
        const asking: Asking = { standup: run.id, group: { id: chat.id, title: chat.title }, question, deadline };
        for (const { id } of people) {
          const origin = { event: `${run.origin.event} ${id}`, chat: id, person: id };
          await recordCause(tx, "schedule", origin, clock.now());
          await runs.start("standup-update", asking, { id: partOf(run.id, id), origin, tx });
        }
        const begun = words.standup.begun(
          people.map(({ name }) => name),
          stamp(deadline, timeZone),
        );
        await outbox.post(tx, { ...run.origin, key: step.key }, begun);
      }),
    );

    const updates = new Map<string, Update>();
    while (updates.size < people.length) {
      const update = await run.waitFor<Update>(UPDATE, deadline);
      if (!update) break;
      updates.set(update.person, update);
      await run.step("take an update", async (step) => step.trace({ sources: sourcesOf(update, chat.id) }));
    }

    // Whoever skipped is not told apart from whoever did not answer.
    const said = people.map(({ id, name }) => ({ name, text: updates.get(id)?.text }));
    const sources = [...updates.values()].flatMap((update) => sourcesOf(update, chat.id));
    await answerStep(services, run, words.standup.result(said), { sources, outside: false });
  };

const partOf = (standup: string, person: string): string => `${standup} ${person}`;

/** Closes the private questions of a stand-up that has been stopped. They are runs in other chats, and not its children. */
export async function callOffStandup(
  { runs }: Services,
  tx: Db,
  { id, origin }: Pick<Run, "id" | "origin">,
): Promise<void> {
  const chat = await presentId(tx, origin.chat);
  for (const { person } of await tx.select().from(members).where(eq(members.chat, chat)))
    await runs.cancel(partOf(id, person), tx);
}

/** What a person has agreed to post takes the group's scope, and still goes when they have it forgotten. */
const sourcesOf = ({ events }: Update, scope: string): Source[] => events.map((id) => ({ id, scope }));

/** `1h30m`, `for 2 hours What blocks the launch?`, or neither. */
function termsIn(input: string, soFar = 0): { lasts: number; question: string } {
  const [, typed = "", rest = ""] =
    /^(?:for\s+)?(\d+(?:\.\d+)?\s*(?:[a-z]+|分钟|小时|天))[\s:：,，]*(.*)$/is.exec(input.normalize("NFKC")) ?? [];
  const lasts = durationOf(typed);
  return lasts
    ? termsIn(rest, soFar + lasts)
    : { lasts: Math.min(soFar || USUALLY_LASTS, LASTS_AT_MOST), question: input };
}

/** One person's part, in their private chat. Nothing leaves it until they have seen it and said so. */
export const standupUpdate =
  (services: Services): Workflow<Asking> =>
  async (run, { standup, group, question, deadline }) => {
    const { db, outbox, runs, voices } = services;
    const person = run.origin.chat;
    const { words, timeZone } = await voices.in(db, person);
    const say = words.standup;
    const asking = say.question(group.title, question, stamp(deadline, timeZone));
    const update: Update = { person, events: [] };

    let rewritten: Answered | undefined;
    for (let card = asking; ; ) {
      const written = rewritten ?? (await askAside(run, { card, sources: [], deadline }));
      rewritten = undefined;
      if (!written) return;
      if (SKIPS.test(fold(written.text))) break;
      if (!written.text || written.text.length > LONGEST_UPDATE) {
        card = say.inWords(LONGEST_UPDATE);
        continue;
      }
      const buttons = [
        [
          choiceButton(run, say.post, "approve"),
          choiceButton(run, say.rewrite, "edit"),
          choiceButton(run, say.skip, "reject"),
        ],
      ];
      const agreed = await askAside(run, {
        card: { ...say.preview(group.title, written.text), buttons },
        sources: [written.source],
        deadline,
      });
      if (!agreed) return;
      if (choiceOf(agreed) === "approve")
        Object.assign(update, { text: written.text, events: [written.source.id, agreed.source.id] });
      if (update.text || choiceOf(agreed) === "reject") break;
      // Words in answer to the preview are the update, written again.
      if (!agreed.choice) rewritten = agreed;
      card = asking;
    }

    await run.step("hand it in", () =>
      db.atomically(async (tx) => {
        const isOpen = (await runs.unfinished({ chat: await presentId(tx, group.id) }, tx)).some(
          ({ id }) => id === standup,
        );
        if (isOpen) await runs.signal(standup, UPDATE, update, tx);
        await outbox.post(
          tx,
          answerOf(run),
          !update.text ? say.skipped : isOpen ? say.handedIn(group.title) : say.over,
        );
      }),
    );
  };
