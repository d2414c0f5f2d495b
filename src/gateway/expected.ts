import type { Services } from "../agents/services.ts";
import type { Message } from "../core/event.ts";
import { isGreeting } from "../core/small-talk.ts";
import { fold } from "../core/text.ts";
import type { Desk } from "../people/call.ts";
import { takeExpected } from "../people/expecting.ts";
import type { Route } from "./route.ts";

/** A question about what the bot delivered is no request to change it. */
const ASKS_ABOUT_IT = /^(why|what|who|when|where|which|how(?! about)|is|are|was|did|does)\b|^(为什么|什么|怎么|谁|哪)/;

/** The command that a message's words are for, where the bot has asked for them or offered to take them. */
export async function expectedBy(
  { outbox }: Services,
  { tx, now }: Desk,
  message: Message,
  route: Route,
): Promise<Route | undefined> {
  const { chat, thread, author, text, quote, names, forwardedFrom, attachments } = message;
  const named = route.to === "command" && route.name;
  if (
    (route.to !== "chat" && !["edit", "reject", "correct", "answer", "revise"].includes(named || "")) ||
    forwardedFrom ||
    names === "others"
  )
    return undefined;

  const expected = await takeExpected(tx, author.id, { chat: chat.id, thread }, now);
  const quoted = quote?.ours && quote.post ? (await outbox.replyAt(tx, chat.id, quote.post))?.content : undefined;
  // The bot's files are not recorded as posts, and on Slack a reply is the next message in the thread.
  const followsOurs = quote ? quote.ours && !quoted : thread !== undefined;
  const offer = (quoted ?? (followsOurs ? await outbox.lastIn(tx, chat.id, thread ?? "") : undefined))?.onReply;
  const wanted = expected ?? (offer?.person === author.id ? offer : undefined);
  if (!wanted) return undefined;
  if (route.to === "command") return { ...route, subject: wanted.subject };
  const isTalk =
    !expected && wanted.command === "revise" && !attachments && (isGreeting(text) || ASKS_ABOUT_IT.test(fold(text)));
  return isTalk ? undefined : { to: "command", name: wanted.command, args: text, subject: wanted.subject };
}
