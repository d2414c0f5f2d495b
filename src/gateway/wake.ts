import { and, desc, eq, gt, inArray } from "drizzle-orm";
import type { Services } from "../agents/services.ts";
import { DAY } from "../core/clock.ts";
import type { Message } from "../core/event.ts";
import { fold, hasPhrase } from "../core/text.ts";
import type { Wake, WokenBy } from "../core/wake.ts";
import { speakersIn } from "../memory/talk.ts";
import type { ChatRow } from "../people/directory.ts";
import { arg, type Db, prepared } from "../store/db.ts";
import { events } from "../store/schema/events.ts";
import { isSlashed, type Route } from "./route.ts";

const woken = (by: WokenBy): Wake => ({ wake: true, by });

/** Why a message is meant for the bot on its face, whatever the chat's settings. */
export function addressedBy(message: Message, route: Route): WokenBy | undefined {
  const slashed =
    (isSlashed(message.text) || (route.to === "skill" && /^[/／]/.test(message.text))) &&
    !message.forwardedFrom &&
    message.names !== "others";
  // A bare command that is nothing like ours is probably another bot's.
  if (slashed && (route.to !== "unknownCommand" || route.near)) return route.to === "skill" ? "skill" : "command";
  if (message.chat.type === "private") return "private";
  if (message.names === "us") return "mention";
  return message.quote?.ours ? "reply" : undefined;
}

/** Decides by code alone whether a message wakes the bot. Call it before the message is stored. */
export async function wakeFor(
  services: Services,
  tx: Db,
  chat: ChatRow,
  message: Message,
  route: Route,
): Promise<Wake> {
  if (message.author.is === "bot") return { wake: false, because: "fromBot" };
  const addressed = addressedBy(message, route);
  if (chat.muted) {
    const commands = addressed === "command" || addressed === "skill" || (addressed && route.to === "command");
    return commands ? woken("command") : { wake: false, because: "muted" };
  }
  if (addressed) return woken(route.to === "command" ? "command" : addressed);
  if (chat.wakeMode !== "mentions" && !message.forwardedFrom && !isSlashed(message.text)) {
    const text = chat.keywords.length > 0 ? fold(message.text).replaceAll(/\s+/g, " ") : "";
    if (chat.keywords.some((keyword) => hasPhrase(text, keyword))) return woken("keyword");
    if (await isFollowUp(services, tx, message)) return woken("followUp");
  }
  return { wake: false, because: "notAddressed" };
}

const lastAsker = prepared((db) =>
  db
    .select({ person: events.person })
    .from(events)
    .where(
      and(
        eq(events.chat, arg("chat")),
        eq(events.thread, arg("thread")),
        gt(events.receivedAt, arg("since")),
        inArray(events.reason, ["mention", "reply", "keyword", "followUp", "attention", "skill"]),
      ),
    )
    .orderBy(desc(events.id))
    .limit(1),
);

/** In a thread where only the asker and the bot are talking, the asker need not mention it again. */
async function isFollowUp({ outbox, clock }: Services, tx: Db, message: Message): Promise<boolean> {
  const { chat, thread, author, names, quote } = message;
  if (!thread || names === "others" || quote) return false;
  const speakers = await speakersIn(tx, chat.id, thread);
  if (speakers.some((speaker) => speaker !== null && speaker !== author.id)) return false;
  const asker = await lastAsker(tx).get({ chat: chat.id, thread, since: clock.now() - DAY });
  if (asker) return asker.person === author.id;
  // A thread under one of the bot's own messages is a reply to it.
  return (await outbox.replyAt(tx, chat.id, thread)) !== undefined;
}
