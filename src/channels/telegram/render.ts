import type { InlineKeyboardButton } from "grammy/types";
import type { Key } from "../../core/channel.ts";
import { chunked } from "../../core/lists.ts";
import { splitPages } from "../../core/markdown/split.ts";
import { type Block, textOf } from "../../core/markdown/tree.ts";
import { clip } from "../../core/text.ts";
import { shownText, toHtml } from "./html.ts";

export interface Page {
  html: string;
  keyboard?: InlineKeyboardButton[][];
}

/** Counted in UTF-16 units, which is never fewer than the code points that Telegram counts. */
export const LONGEST_TEXT = 4096;
const LARGEST_HTML_BYTES = 32_000;
/** Telegram keeps 100. The rest is room for those that it finds by itself. */
const MOST_ENTITIES = 90;
const WIDEST_ROW = 8;
/** On a phone. A Chinese character takes the room of two. */
const LETTERS_IN_ROW = 38;
const LONGEST_LABEL = 64;
/** Telegram refuses a message without one such character. */
const VISIBLE = /[^\s\p{Cc}\p{Default_Ignorable_Code_Point}\u2800]/u;

export function render(blocks: Block[], buttons: Key[][]): Page[] {
  const texts = splitPages(blocks, fits)
    .filter((page) => page.some((block) => VISIBLE.test(textOf(block))))
    .map(toHtml);
  const last = texts.pop() ?? "…";
  const keyboard = buttons.flatMap(rowsOf);
  return [...texts.map((html) => ({ html })), keyboard.length > 0 ? { html: last, keyboard } : { html: last }];
}

function fits(page: Block[]): boolean {
  // The cheap test comes first, since the splitter also asks about blocks that are many pages long.
  if (page.reduce((length, block) => length + textOf(block).length, 0) > LONGEST_TEXT) return false;
  const html = toHtml(page);
  const entities = html.match(/<\//g)?.length ?? 0;
  return (
    entities <= MOST_ENTITIES && Buffer.byteLength(html) <= LARGEST_HTML_BYTES && shownText(html).length <= LONGEST_TEXT
  );
}

/** Telegram gives the buttons of a row equal shares of its width, and cuts their labels. So a crowded row is broken up. */
function rowsOf(keys: Key[]): InlineKeyboardButton[][] {
  const row = keys.map(({ id, label }) => ({ text: clip(label.trim() || "…", LONGEST_LABEL), callback_data: id }));
  const widest = Math.max(...row.map(({ text }) => text.length + (text.match(/\p{Script=Han}/gu)?.length ?? 0)));
  return chunked(row, Math.min(WIDEST_ROW, Math.max(1, Math.floor(LETTERS_IN_ROW / widest))));
}
