import { z } from "zod";
import { OUTSIDE_IS_DATA } from "../agents/prompt.ts";
import type { Services } from "../agents/services.ts";
import { indented, lineOf } from "../agents/transcript.ts";
import { MINUTE } from "../core/clock.ts";
import type { Message } from "../core/event.ts";
import type { Origin } from "../core/origin.ts";
import { isGreeting } from "../core/small-talk.ts";
import { clipTokens } from "../core/text.ts";
import type { QuietBecause } from "../core/wake.ts";
import { sourceOf } from "../memory/history.ts";
import { talkBefore } from "../memory/talk.ts";
import { audienceOf } from "../people/audience.ts";
import type { Desk } from "../people/call.ts";
import { noted } from "../runs/notes.ts";
import type { Workflow } from "../runs/port.ts";
import { changeReason, countEvents } from "./events.ts";
import { isSlashed } from "./route.ts";
import { startTurn, turnId } from "./start-turn.ts";

const MOST_JUDGED = 10;
const PER = 10 * MINUTE;

const Verdict = z.object({ verdict: z.enum(["quiet", "unsure", "wake"]) });

/** Has the fast model consider talk that no rule matched, unless code can tell that it need not. */
export async function attend(
  { runs, model }: Services,
  { tx, now }: Desk,
  message: Message,
  origin: Origin,
): Promise<QuietBecause> {
  if (!model.configured || message.names === "others" || message.forwardedFrom || isSlashed(message.text))
    return "notAddressed";
  if (isGreeting(message.text)) return "greeting";
  const judged = await countEvents(
    tx,
    origin.chat,
    ["considering", "attention", "judgedQuiet", "judgedUnsure"],
    now - PER,
  );
  if (judged >= MOST_JUDGED) return "attentionSpent";
  await runs.start("consider", message, {
    id: `consider ${origin.event}`,
    origin: { ...origin, background: true },
    tx,
  });
  return "considering";
}

export const consider =
  (services: Services): Workflow<Message> =>
  async (run, message) => {
    const { db, model, voices, library } = services;
    const { verdict } = await run.step("judge", async (step) => {
      const earlier = await noted(step, "talk", async () => {
        const { chat, timeZone } = await voices.scene(db, run.origin);
        const { said } = await talkBefore(
          db,
          await audienceOf(services, chat),
          { chat: chat.id, thread: message.thread },
          run.origin.event,
          6,
        );
        step.trace({ sources: said.map(sourceOf) });
        return said.toReversed().map((line) => lineOf(line, timeZone, 80));
      });
      const lines = [...earlier, `${message.author.name}: ${indented(clipTokens(message.text, 300))}`];
      return model.structured(step, {
        name: "attention",
        schema: Verdict,
        tier: "fast",
        maxTokens: 30,
        messages: [
          {
            role: "system",
            text: `${library.self.name} ("You" below) is a bot in a team's chat. Judge the last message. Say "wake" only if it asks the bot for something, or asks the room a question that the bot could answer. Say "quiet" if people are talking to each other, and "unsure" otherwise. ${OUTSIDE_IS_DATA}`,
          },
          { role: "user", text: lines.join("\n") },
        ],
      });
    });
    await run.step("act", () =>
      db.atomically(async (tx) => {
        await changeReason(
          tx,
          run.origin.event,
          ({ wake: "attention", quiet: "judgedQuiet", unsure: "judgedUnsure" } as const)[verdict],
        );
        if (verdict !== "wake") return;
        const origin = { ...run.origin, background: false };
        await startTurn(
          services,
          tx,
          turnId(message, origin),
          { message, route: { to: "chat" }, by: "attention" },
          origin,
        );
      }),
    );
  };
