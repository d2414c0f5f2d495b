import type { types } from "@slack/bolt";
import type { Key } from "../../core/channel.ts";
import { chunked } from "../../core/lists.ts";
import { splitPages } from "../../core/markdown/split.ts";
import { type Block, type Span, textOf } from "../../core/markdown/tree.ts";
import { clip } from "../../core/text.ts";
import { escaped } from "./text.ts";

export interface Page {
  /** The whole page again, for notifications, search and screen readers. */
  text: string;
  blocks: (types.RichTextBlock | types.ActionsBlock)[];
}

/** chat.update takes no more, and every page must stay editable. */
const TEXT_BYTES = 4000;
const WHOLE = { blocks: 50, json: 13_000 };
/** The rest of a page is kept for buttons. */
const WORDS = { blocks: 40, json: 9000 };
const BUTTONS_IN_ROW = 25;
const LABEL_LENGTH = 75;
const LONGEST_SPELLED_LINK = 2000;

const BLANK: Block = { type: "prose", spans: [{ text: "…" }] };
const PING = /^<(?:!(?:channel|here|everyone|group|subteam)|@[UWB])/i;

export function render(blocks: Block[], buttons: Key[][]): Page[] {
  const pages = splitPages(blocks, fits).map(pageOf);
  let last = pages.pop() ?? pageOf([BLANK]);
  for (const row of buttons.flatMap(actionsOf)) {
    if (!isWithin(WHOLE, [...last.blocks, row])) {
      pages.push(last);
      last = pageOf([BLANK]);
    }
    last.blocks.push(row);
  }
  return [...pages, last];
}

export const plainPage = (text: string): Page => pageOf([{ type: "prose", spans: [{ text: clip(text, 750) }] }]);

const pageOf = (blocks: Block[]): Page => ({
  // A lone surrogate cannot be form-encoded. The trip through UTF-8 replaces it.
  text: Buffer.from(blocks.map(plainText).join("\n\n")).toString(),
  blocks: blocks.map(richText),
});

const isWithin = (limit: typeof WHOLE, blocks: Page["blocks"]): boolean =>
  blocks.length <= limit.blocks && JSON.stringify(blocks).length <= limit.json;

/** Counts an address for every linked span, even where it is left out, since a cut through a link brings it back. */
function fits(blocks: Block[]): boolean {
  const addresses = (block: Block): string => (block.type === "code" ? "" : block.spans.map(addressOf).join(""));
  const longest = blocks.map((block) => escaped(textOf(block)) + addresses(block)).join("\n\n");
  return Buffer.byteLength(longest) <= TEXT_BYTES && isWithin(WORDS, blocks.map(richText));
}

function addressOf({ link }: Span): string {
  const address = link ? escaped(` (${link})`) : "";
  return address.length <= LONGEST_SPELLED_LINK ? address : "";
}

function plainText(block: Block): string {
  if (block.type === "code") return escaped(block.text);
  return block.spans
    .map((span, index) => {
      const isSpelled = span.link === span.text || span.link === `${span.text}/`;
      return escaped(span.text) + (isSpelled || span.link === block.spans[index + 1]?.link ? "" : addressOf(span));
    })
    .join("");
}

function richText(block: Block): types.RichTextBlock {
  const whole = textOf(block);
  let offset = 0;
  const elements = (block.type === "code" ? [{ text: block.text }] : block.spans)
    .filter((span) => span.text)
    .map((span) => {
      const text = defused(span.text, whole.slice(offset));
      offset += span.text.length;
      return elementOf({ ...span, text });
    });
  const type =
    block.type === "code" ? "rich_text_preformatted" : block.quoted ? "rich_text_quote" : "rich_text_section";
  return { type: "rich_text", elements: [{ type, elements }] };
}

/**
 * Rich text should be literal, but Slack does not promise so: a word joiner breaks whatever is shaped like a ping.
 * `onward` starts with `text` and runs to the end of the block, as a shape may straddle spans.
 */
const defused = (text: string, onward: string): string =>
  text.replaceAll("<", (bracket, at: number) => (PING.test(onward.slice(at, at + 10)) ? "<\u2060" : bracket));

function elementOf({ text, link, bold, italic, strike, code }: Span): types.RichTextText | types.RichTextLink {
  const style = bold || italic || strike || code ? { style: { bold, italic, strike, code } } : {};
  if (!link) return { type: "text", text, ...style };
  return { type: "link", url: link.replaceAll(/[<>]/g, encodeURIComponent), text, ...style };
}

const actionsOf = (row: Key[]): types.ActionsBlock[] =>
  chunked(row.map(buttonOf), BUTTONS_IN_ROW).map((elements) => ({ type: "actions", elements }));

const buttonOf = ({ id, label }: Key): types.Button => ({
  type: "button",
  action_id: id,
  text: { type: "plain_text", text: clip(label.trim(), LABEL_LENGTH) || "…" },
});
