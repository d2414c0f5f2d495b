import { z } from "zod";
import { choiceOf } from "../agents/choices.ts";
import type { Services } from "../agents/services.ts";
import type { Message } from "../core/event.ts";
import { isGreeting } from "../core/small-talk.ts";
import { fold } from "../core/text.ts";
import { simplePrompt } from "../model/prompt.ts";
import type { Desk } from "../people/call.ts";
import { takeExpected } from "../people/expecting.ts";
import type { Run } from "../runs/port.ts";
import { obey } from "./command.ts";
import type { Gateway } from "./gateway.ts";
import type { Route } from "./route.ts";

const TAKE_WORDS = ["edit", "reject", "correct", "answer", "revise"];
const NEVER_MIND = /^(never ?mind|nvm|forget it|wrong button|算了)/;

/** Where a message goes if the bot has asked for its words, or offered to take them. */
export async function expectedBy(
  { outbox }: Services,
  { tx, now }: Desk,
  message: Message,
  route: Route,
): Promise<Route | undefined> {
  const { chat, thread, author, text, quote, names, forwardedFrom } = message;
  const mayBeMeant = route.to === "chat" || (route.to === "command" && TAKE_WORDS.includes(route.name));
  if (!mayBeMeant || forwardedFrom || names === "others" || (quote && !quote.ours)) return undefined;

  const expected = await takeExpected(tx, author.id, { chat: chat.id, thread }, now);
  const decides = choiceOf({ text }) !== undefined;
  const quoted = quote?.post ? (await outbox.replyAt(tx, chat.id, quote.post))?.content : undefined;
  // The bot's files are not recorded as posts, and on Slack and in the terminal a reply is just the next message.
  const followsOurs = quote ? !quoted : thread !== undefined || (decides && chat.type === "private");
  const card = quoted ?? (followsOurs ? await outbox.offerIn(tx, chat.id, thread ?? "") : undefined);
  const wanted = expected ?? (card?.onReply?.person === author.id ? card.onReply : undefined);
  if (!wanted || NEVER_MIND.test(fold(text))) return undefined;

  const { command: name, subject } = wanted;
  if (route.to === "command") return { ...route, subject };
  const isPlain = expected || !card?.buttons || (decides && name === "answer");
  if (isPlain) return { to: "command", name, args: text, subject };
  return isGreeting(text) && !message.attachments ? undefined : { to: "chat", perhaps: { name, subject } };
}

const Intent = z.object({ wants: z.enum(["change", "nothing"]) });

/** A reply to a plan or a delivery may be thanks or a question. True if it asked for a change, which is then under way. */
export async function tookAsChange(
  gateway: Gateway,
  run: Run,
  { text, thread = "", attachments }: Message,
  { name, subject }: { name: string; subject: string },
): Promise<boolean> {
  const { wants } = await run.step("is it a change", (step) =>
    gateway.model.structured(step, {
      name: "intent",
      schema: Intent,
      tier: "fast",
      maxTokens: 30,
      messages: simplePrompt(
        'This is a reply to a plan or a piece of work. Say "change" if it asks for that to be changed or added to, and "nothing" for praise, thanks, news or a question about it.',
        [text, ...(attachments ?? []).map((file) => `[file: ${file.name}]`)].join("\n"),
      ),
    }),
  );
  const command = gateway.commands.find((one) => one.name === name);
  if (!command || wants === "nothing") return false;
  await run.step(
    "command",
    async (step) =>
      void (await obey(
        gateway,
        step,
        { command, args: text, subject, thread, attachments, key: run.id },
        (answer) => answer,
      )),
  );
  return true;
}
