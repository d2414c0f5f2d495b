import type { MessageEntity, User } from "grammy/types";
import type { Message } from "../../core/event.ts";

/** The bot's own account. */
export interface Me {
  id: number;
  username: string;
}

/** A stretch of a message's text. Only Telegram's own marks make one a mention or a command. */
export interface Word {
  text: string;
  isCommand?: boolean;
  /** A username, or the id of someone who was picked from a list. */
  mentions?: string | number;
}

export const spelled = (words: Word[]): string => words.map((word) => word.text).join("");

export const mentionOf = (user: User, label: string): Word => ({
  text: `@${user.username ?? label.replace(/^@/, "")}`,
  mentions: user.id,
});

export const linkTo = (url: string, label: string): Word => ({ text: label === url ? url : `${label} (${url})` });

export function wordsIn(text: string, entities: MessageEntity[] = []): Word[] {
  const words: Word[] = [];
  let read = 0;
  for (const entity of entities.toSorted((a, b) => a.offset - b.offset)) {
    // Offsets count UTF-16 units, as `slice` does.
    const end = entity.offset + entity.length;
    const word = entity.offset >= read && wordOf(entity, text.slice(entity.offset, end));
    if (!word) continue;
    words.push({ text: text.slice(read, entity.offset) }, word);
    read = end;
  }
  return [...words, { text: text.slice(read) }];
}

function wordOf(entity: MessageEntity, text: string): Word | undefined {
  switch (entity.type) {
    case "mention":
      return { text, mentions: text.slice(1) };
    case "text_mention":
      return mentionOf(entity.user, text);
    case "bot_command":
      return { text, isCommand: true };
    case "text_link":
      return linkTo(entity.url, text);
    default:
      return undefined;
  }
}

/** Whom the words name, and their text without the parts that only address the bot. */
export function addressed(words: Word[], me: Me): Pick<Message, "text" | "names"> {
  const isMe = (who: Word["mentions"]): boolean =>
    typeof who === "string" ? who.toLowerCase() === me.username.toLowerCase() : who === me.id;
  const isSaid = (word: Word): boolean => word.text.trim() !== "" && !isMe(word.mentions);
  const mentionsUs = words.some((word) => isMe(word.mentions));
  const start = words.findIndex(isSaid);
  const said = words.slice(start, words.findLastIndex(isSaid) + 1);
  const [first, ...rest] = said;

  if (first?.isCommand) {
    const [command, addressee] = first.text.split("@");
    if (addressee && !isMe(addressee)) return { text: spelled(said).trim(), names: "others" };
    // People in a command's arguments are not the ones addressed.
    return { text: `${command}${spelled(rest)}`.trim(), names: addressee || mentionsUs ? "us" : undefined };
  }
  const opensWithUs = words.slice(0, start).some((word) => isMe(word.mentions));
  const text = (opensWithUs ? spelled(said).replace(/^\s*[,:，：]/, "") : spelled(said)).trim();
  if (mentionsUs) return { text, names: "us" };
  return { text, names: words.some((word) => word.mentions) ? "others" : undefined };
}
