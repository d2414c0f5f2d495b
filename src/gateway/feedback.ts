import type { Services } from "../agents/services.ts";
import { MINUTE } from "../core/clock.ts";
import type { Message, ThumbsDown } from "../core/event.ts";
import type { Origin } from "../core/origin.ts";
import { fold, glimpse } from "../core/text.ts";
import { sourceOf } from "../memory/history.ts";
import type { Answering } from "../memory/learning/answers.ts";
import { answerAt } from "../memory/learning/answers.ts";
import type { Mishap } from "../memory/learning/failures.ts";
import { recordFailure, withdrawFailure } from "../memory/learning/failures.ts";
import { PLAIN_CHAT } from "../memory/learning/lessons.ts";
import { skillBehind } from "../memory/learning/skill-runs.ts";
import { messageById } from "../memory/talk.ts";
import { admit } from "../people/access.ts";
import type { Audience } from "../people/audience.ts";
import { audienceAsLastKnown } from "../people/audience.ts";
import type { Command, Desk } from "../people/call.ts";
import type { ChatRow } from "../people/directory.ts";
import type { Db } from "../store/db.ts";
import { recordEvent } from "./events.ts";

/** A message that follows an answer later than this is about something else. */
const FOLLOWS_FOR = 30 * MINUTE;

const THUMBS_DOWN = /^(👎\p{Emoji_Modifier}?|:(-1|thumbsdown):(:skin-tone-\d:)?)$/u;
/** How a correction opens. A model reads only those that do, so that an ordinary question still costs one call. */
const CORRECTS =
  /^(no[,.!]|nope\b|wrong\b|incorrect\b|not (quite|what|like|true|right)\b|(that|this|it)('s| is| was) (not|wrong|incorrect|(way |far |much )?too)\b|(way |far |much )?too (long|short|wordy|formal|vague)|you (forgot|missed|left out|ignored|got|made|should|were supposed|didn't|did not)\b|i (said|asked for|told you)\b|(please )?(don't|do not|never|stop) |next time\b|👎|不对|不是|错了|[这那]不对|太[长短啰]|你(忘|漏|错|搞错)|我说的是|下次|别再|不要)/u;

/** With no `words` it is a thumbs-down. */
async function complain(
  services: Services,
  tx: Db,
  audience: Audience,
  origin: Origin,
  { event, answer }: Answering,
  words: string,
): Promise<void> {
  const request = await messageById(tx, audience, answer.chat, event);
  const text = [
    words ? `The correction: ${glimpse(words, 400)}` : "It got a thumbs-down.",
    request && `Request: ${glimpse(request.text, 300)}`,
    `Answer (${answer.text.length} characters): ${glimpse(answer.text, 600)}`,
  ];
  const mishap: Mishap = {
    ...(words
      ? { id: origin.event, by: "correction", kind: null }
      : { id: thumbsId(event, origin.person), by: "thumbs", kind: "thumbs-down" }),
    text: text.filter(Boolean).join("\n"),
    of: { event, skill: (await skillBehind(tx, event)) ?? PLAIN_CHAT },
  };
  await recordFailure(services, tx, origin, mishap, [sourceOf(answer), { id: origin.event, scope: answer.chat }]);
}

const thumbsId = (event: string, person = ""): string => `${event} thumbs-down ${person}`;

export async function takeThumbsDown(services: Services, desk: Desk, id: string, thumbs: ThumbsDown): Promise<void> {
  const { tx, now } = desk;
  const access = await admit(desk, thumbs.chat, thumbs.author, false);
  if (access.let !== "in" || access.person.is === "bot") return;
  const { chat, person } = access;
  const audience = await audienceAsLastKnown(tx, chat);
  const meant = await answerAt(services.outbox, tx, audience, { chat: chat.id, post: thumbs.post });
  if (!meant) return;
  await recordEvent(tx, id, thumbs, now);
  if (thumbs.takenBack) return withdrawFailure(tx, thumbsId(meant.event, person.id));
  await complain(services, tx, audience, { event: id, chat: chat.id, person: person.id }, meant, "");
}

/** For a message that wakes the bot. It is answered as usual either way. */
export async function noteCorrection(
  services: Services,
  { tx, now }: Desk,
  chat: ChatRow,
  message: Message,
  origin: Origin,
): Promise<void> {
  const { text, thread, quote, forwardedFrom } = message;
  const isThumbs = THUMBS_DOWN.test(text);
  if (forwardedFrom || !(isThumbs || CORRECTS.test(fold(text).replaceAll("’", "'")))) return;
  const audience = await audienceAsLastKnown(tx, chat);
  const meant = await answerAt(services.outbox, tx, audience, { chat: chat.id, thread, post: quote?.post });
  if (meant && (quote || now - meant.answer.time < FOLLOWS_FOR))
    await complain(services, tx, audience, origin, meant, isThumbs ? "" : text);
}

export const wrongCommand = (services: Services): Command => ({
  name: "wrong",
  async run({ tx, audience, chat, thread, quoted, origin, words }, args) {
    const meant = await answerAt(services.outbox, tx, audience, { chat: chat.id, thread, post: quoted });
    if (!meant) return words.lessons.noAnswer;
    await complain(services, tx, audience, origin, meant, args);
    return words.lessons.noted;
  },
});
