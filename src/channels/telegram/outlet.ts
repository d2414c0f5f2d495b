import { type Api, InputFile } from "grammy";
import type { Outlet } from "../../core/channel.ts";
import { SECOND } from "../../core/clock.ts";
import { messageOf } from "../../core/errors.ts";
import type { Place } from "../../core/ids.ts";
import type { Log } from "../../core/log.ts";
import { clip } from "../../core/text.ts";
import { toPlain } from "./html.ts";
import { isPrivate, numberOf } from "./ids.ts";
import { refuse, says } from "./refusal.ts";
import { LONGEST_TEXT, type Page, render } from "./render.ts";

type Format = NonNullable<Parameters<Api["editMessageText"]>[3]>;

const BAD_MARKUP = /can't parse|entit(y|ies)|wrong (http )?url/i;
const LONGEST_TOAST = 200;

export function outlet(api: Api, log: Log): Outlet<Page> {
  /** Bad markup fails a whole message, and a plain answer is better than none. */
  async function show<T>({ html, keyboard }: Page, call: (text: string, format: Format) => Promise<T>): Promise<T> {
    const plain = {
      link_preview_options: { is_disabled: true },
      reply_markup: keyboard && { inline_keyboard: keyboard },
    };
    try {
      return await call(html, { ...plain, parse_mode: "HTML" });
    } catch (error) {
      if (!says(error, BAD_MARKUP)) throw error;
      log.warn({ error: messageOf(error) }, "Telegram refused the markup; sending plain text");
      return call(toPlain(html, LONGEST_TEXT), plain);
    }
  }

  return {
    render,

    async send(to, page, replyTo) {
      const reply_parameters =
        replyTo && !isPrivate(to.chat) ? { message_id: Number(replyTo), allow_sending_without_reply: true } : undefined;
      const sent = await show(page, (text, format) =>
        api.sendMessage(numberOf(to.chat), text, { ...format, ...topicOf(to), reply_parameters }),
      ).catch(refuse);
      return String(sent.message_id);
    },

    async edit(chat, post, page) {
      try {
        await show(page, (text, format) => api.editMessageText(numberOf(chat), Number(post), text, format));
      } catch (error) {
        if (!says(error, /message is not modified/i)) refuse(error);
      }
    },

    async remove(chat, post) {
      await api.deleteMessage(numberOf(chat), Number(post)).catch(refuse);
    },

    async upload(to, { name, text, encoding }) {
      // grammY writes the name into a header unquoted, and Telegram refuses an empty file.
      const file = new InputFile(Buffer.from(text || "\n", encoding), name.replaceAll(/[\p{Cc}";\\/]/gu, "_"));
      await api.sendDocument(numberOf(to.chat), file, topicOf(to)).catch(refuse);
    },

    async typing(to) {
      await api.sendChatAction(numberOf(to.chat), "typing", topicOf(to)).catch(refuse);
    },

    async acknowledge(click, notice) {
      await api.answerCallbackQuery(click.ref, { text: notice && clip(notice, LONGEST_TOAST) }).catch(refuse);
    },

    // A group takes 20 messages a minute, and drafts must leave some for whole answers.
    draftPace: (chat) => ({ bucket: chat, everyMs: isPrivate(chat) ? SECOND : 4 * SECOND }),
  };
}

const topicOf = ({ thread }: Place): { message_thread_id?: number } =>
  thread ? { message_thread_id: Number(thread) } : {};
