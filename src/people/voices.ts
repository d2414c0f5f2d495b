import type { Channel } from "../core/channel.ts";
import { type ChatId, channelOf, type PersonId } from "../core/ids.ts";
import { type Language, languageOf } from "../core/words/catalogue.ts";
import { type Words, wordsIn } from "../core/words/index.ts";
import type { Db } from "../store/db.ts";
import { type ChatRow, findChat, findPerson, type PersonRow } from "./directory.ts";
import { presentId } from "./moving.ts";

/** How the bot speaks in a chat. */
export interface Voice {
  language: Language;
  timeZone: string;
  words: Words;
}

/** A chat, the person being served there, and how to speak to them. */
export interface Scene extends Voice {
  chat: ChatRow;
  person: PersonRow;
}

export interface Defaults {
  language?: Language;
  timeZone: string;
}

export class Voices {
  readonly #channels: ReadonlyMap<string, Channel>;
  readonly #defaults: Defaults;
  readonly #words = new Map<string, Words>();

  constructor(channels: ReadonlyMap<string, Channel>, defaults: Defaults) {
    this.#channels = channels;
    this.#defaults = defaults;
  }

  /** A choice made for the chat comes first, then the person's own. What the platform reports is only a hint. */
  of(chat: Pick<ChatRow, "id"> & Partial<ChatRow>, person?: PersonRow): Voice {
    const alone = person?.id === chat.id ? person : undefined;
    const language =
      chat.language ?? person?.language ?? this.#defaults.language ?? languageOf(person?.platformLanguage) ?? "en";
    const timeZone = chat.timeZone ?? alone?.timeZone ?? alone?.platformTimeZone ?? this.#defaults.timeZone;
    return { language, timeZone, words: this.#wordsFor(language, this.#channels.get(channelOf(chat.id))) };
  }

  /**
   * For a chat that may never have been seen, such as an owner's private one. A group that has chosen no language
   * gets that of the `person` concerned, or else that of its admin.
   */
  async in(db: Db, chat: ChatId, person?: PersonId): Promise<Voice> {
    const known = await findChat(db, chat);
    const whose = known?.type === "group" ? (person ?? known.admin ?? "") : chat;
    return this.of(known ?? { id: chat }, await findPerson(db, whose));
  }

  async scene(db: Db, origin: { chat: ChatId; person?: PersonId }): Promise<Scene> {
    const chat = (await findChat(db, origin.chat)) ?? (await findChat(db, await presentId(db, origin.chat)));
    const person = await findPerson(db, origin.person ?? "");
    if (!chat || !person) throw new Error(`${origin.person} in ${origin.chat} is not in the directory.`);
    return { chat, person, ...this.of(chat, person) };
  }

  #wordsFor(language: Language, channel: Channel | undefined): Words {
    const prefix = channel?.commandPrefix ?? "/";
    const handle = channel?.handle() ?? "@bot";
    const key = `${language} ${prefix} ${handle}`;
    const words = this.#words.get(key) ?? wordsIn(language, prefix, handle);
    this.#words.set(key, words);
    return words;
  }
}
