import { eq, gte, lt } from "drizzle-orm";
import { z } from "zod";
import { progressCard } from "../../agents/progress.ts";
import type { Services } from "../../agents/services.ts";
import { DAY } from "../../core/clock.ts";
import { type ChatId, channelOf } from "../../core/ids.ts";
import { paragraphs } from "../../core/markdown/write.ts";
import { textOnly } from "../../core/reply.ts";
import { eventAt } from "../../memory/history.ts";
import { answerOf } from "../../outbox/address.ts";
import type { Action } from "../../people/call.ts";
import { action } from "../../people/call.ts";
import type { Workflow } from "../../runs/port.ts";
import { rowsIn } from "../../store/counting.ts";
import type { Db } from "../../store/db.ts";
import { messages } from "../../store/schema/memory.ts";
import { backlogOf } from "./backlog.ts";
import { distilOffer } from "./distil.ts";
export const FETCH = "fetch";
const FETCHED_FOR = 90 * DAY;

export const fetchAction = ({ runs }: Services): Action =>
  action({
    name: FETCH,
    needs: "admin",
    value: z.null(),
    async press({ tx, origin, card }) {
      await runs.start("past", null, { id: `past ${origin.event}`, origin, tx });
      return { card: textOnly(card) };
    },
  });

/** What was said before a click and stored after it. So it includes what an attempt that broke off had stored. */
async function countFetched(db: Db, chat: ChatId, click: string): Promise<number> {
  const at = (await eventAt(db, { id: click }))?.receivedAt;
  if (at === undefined) return 0;
  return rowsIn(db, messages, eq(messages.chat, chat), lt(messages.time, at), gte(messages.storedAt, at));
}

/** Fetches what a chat held before the bot came, and then offers to distil it. */
export const fetchPast =
  ({ db, clock, channels, model, outbox, redact, voices }: Services): Workflow<null> =>
  async (run) => {
    const { chat, words } = await voices.scene(db, run.origin);
    const fetched = await run.step(
      "fetch",
      async (step) => {
        const { pastFrom, storePast } = await import("../../memory/import/store.ts");
        await outbox.draft(db, answerOf(run), progressCard(words.distil.fetching, run.id, words));
        for await (const page of channels
          .get(channelOf(chat.id))
          ?.historyOf?.(chat.id, clock.now() - FETCHED_FOR, step.signal) ?? []) {
          await db.atomically((tx) => storePast(tx, pastFrom(page), { now: clock.now(), redact }));
        }
        return countFetched(db, chat.id, run.origin.event);
      },
      { retries: 2 },
    );
    await run.step("offer", async () => {
      const backlog = await backlogOf(db, model, [chat]);
      const offer =
        fetched > 0 && model.configured && backlog.messages > 0 ? distilOffer(words, backlog, [chat.id]) : undefined;
      await outbox.post(db, answerOf(run), { ...offer, ...paragraphs(words.distil.fetched(fetched), offer) });
    });
  };
