import { and, asc, gt, inArray } from "drizzle-orm";
import { z } from "zod";
import { BATCH, extract, firstBatch } from "../../agents/extraction.ts";
import { progressCard } from "../../agents/progress.ts";
import type { Services } from "../../agents/services.ts";
import { Failure } from "../../core/errors.ts";
import { paragraphs } from "../../core/markdown/write.ts";
import type { Reply } from "../../core/reply.ts";
import { textOnly } from "../../core/reply.ts";
import type { Words } from "../../core/words/index.ts";
import { withRaise } from "../../model/budget/raising.ts";
import { needModel } from "../../model/port.ts";
import { answerOf } from "../../outbox/address.ts";
import type { Action } from "../../people/call.ts";
import { action } from "../../people/call.ts";
import type { ChatRow } from "../../people/directory.ts";
import { chatsAmong, findChat, isAdmin } from "../../people/directory.ts";
import { noted } from "../../runs/notes.ts";
import type { Step, Workflow } from "../../runs/port.ts";
import { messages } from "../../store/schema/memory.ts";
import type { SkillInput } from "../skill-input.ts";
import type { Backlog } from "./backlog.ts";
import { backlogOf, unread } from "./backlog.ts";

/** More than this is offered with its cost, and not just begun. */
const CALLS_UNASKED = 5;

/** From the skill, it reads its own chat. `chats` come from an offer that an admin has accepted. */
type Asked = Partial<SkillInput> & { chats?: string[] };

export const distilOffer = (words: Words, backlog: Backlog, chats: string[]): Reply => ({
  ...words.distil.offer(backlog),
  buttons: [[{ label: words.distil.start, action: "distil", value: chats }]],
});

export const distilAction = ({ runs }: Services): Action =>
  action({
    name: "distil",
    value: z.array(z.string()),
    async press({ tx, origin, card, chat, person, words }, chats) {
      const ownChat = chat.type === "private" && chats.every((id) => id === chat.id);
      if (!ownChat && !isAdmin(person)) return { notice: words.turn.needs.admin };
      await runs.start(
        "distil",
        { chats },
        { id: `distil ${origin.event}`, origin: { ...origin, skill: "distil" }, tx },
      );
      return { card: textOnly(card) };
    },
  });

/** Reads talk for facts, oldest first, so that what was said later supersedes it. */
export const distil =
  (services: Services): Workflow<Asked> =>
  async (run, { chats: accepted }) => {
    const { db, model, outbox, voices } = services;
    const { words } = await voices.scene(db, run.origin);
    const say = (reply: Reply): Promise<void> =>
      run.step("say", async () => (run.origin.background ? undefined : outbox.post(db, answerOf(run), reply)));
    const chats = accepted ?? [run.origin.chat];
    needModel(model);

    const backlog = await run.step("measure", async () => backlogOf(db, model, await chatsAmong(db, chats)));
    if (backlog.messages === 0) return say(words.distil.nothing);
    if (!accepted && backlog.calls > CALLS_UNASKED) return say(distilOffer(words, backlog, chats));

    const done = { read: 0, kept: 0, skipped: 0 };
    try {
      for (const chat of chats) {
        for (let after: string | undefined = ""; after !== undefined; ) {
          const from: string = after;
          const batch = await run.step("distil", async (step) => {
            if (backlog.calls > 1 && !run.origin.background)
              await outbox.draft(
                db,
                answerOf(run),
                progressCard(words.distil.progress(done.read, backlog.messages), run.id, words),
              );
            return distilBatch(services, step, chat, from);
          });
          after = batch?.last;
          for (const field of ["read", "kept", "skipped"] as const) done[field] += batch?.[field] ?? 0;
        }
      }
    } catch (error) {
      if (!(error instanceof Failure) || done.read === 0) throw error;
      const goOn = { label: words.tools.continue, action: "distil", value: chats };
      const reply = { ...paragraphs(words.distil.done(done), words.trouble(error.trouble)), buttons: [[goOn]] };
      return say(await withRaise(db, run.origin.chat, words, error.trouble, reply));
    }
    await say(words.distil.done(done));
  };

/** Undefined once a chat has nothing left after the message `after`. What the model garbles stays for another time. */
async function distilBatch(
  services: Services,
  step: Step,
  id: string,
  after: string,
): Promise<{ last: string; read: number; kept: number; skipped: number } | undefined> {
  // Ids alone are noted: some of these messages are never shown to the model, and must not enter its trace.
  const next = await noted(step, "unread", () => nextBatch(services, id, after));
  const last = next?.ids.at(-1);
  if (!next || !last) return undefined;
  const { chat, ids } = next;
  const batch = await services.db.select().from(messages).where(inArray(messages.id, ids)).orderBy(asc(messages.id));
  try {
    return { last, read: batch.length, kept: await extract(services, step, chat, batch), skipped: 0 };
  } catch (error) {
    if (error instanceof Failure && error.trouble.kind === "badAnswer")
      return { last, read: 0, kept: 0, skipped: batch.length };
    throw error;
  }
}

async function nextBatch(
  { db, model }: Services,
  id: string,
  after: string,
): Promise<{ chat: ChatRow; ids: string[] } | undefined> {
  const chat = await findChat(db, id);
  if (!chat || chat.learnsFrom === "nothing" || chat.status === "blocked") return undefined;
  const talk = await db
    .select()
    .from(messages)
    .where(and(unread(chat), gt(messages.id, after)))
    .orderBy(asc(messages.id))
    .limit(BATCH.messages);
  return { chat, ids: firstBatch(model, talk).map((said) => said.id) };
}
