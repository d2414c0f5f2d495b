import type { RichBlock, RichText } from "grammy/types";
import { linkTo, mentionOf, spelled, type Word } from "./words.ts";

/** Flattens a rich message to lines of text. */
export const richWords = (blocks: RichBlock[]): Word[] => between("\n", blocks.map(blockWords));

function blockWords(block: RichBlock): Word[] {
  switch (block.type) {
    case "list":
      return between(
        "\n",
        block.items.map((item) => [{ text: `${item.label} ` }, ...richWords(item.blocks)]),
      );
    case "table":
      return between(
        "\n",
        block.cells.map((row) => between(" | ", row.map(cellWords))),
      );
    case "details":
      return between("\n", [textWords(block.summary), richWords(block.blocks)]);
    case "mathematical_expression":
      return [{ text: block.expression }];
    case "divider":
    case "anchor":
    case "buttons":
      return [];
    default: {
      const caption = "caption" in block && block.caption ? textWords(block.caption.text) : [];
      if ("text" in block) return textWords(block.text);
      return between("\n", ["blocks" in block ? richWords(block.blocks) : [{ text: `[${block.type}]` }], caption]);
    }
  }
}

const cellWords = (cell: { text?: RichText }): Word[] => textWords(cell.text ?? "");

function textWords(rich: RichText): Word[] {
  if (typeof rich === "string") return [{ text: rich }];
  if (Array.isArray(rich)) return rich.flatMap(textWords);
  const inner = "text" in rich ? textWords(rich.text) : [];
  switch (rich.type) {
    case "mention":
      return [{ text: spelled(inner), mentions: rich.username.replace(/^@/, "") }];
    case "text_mention":
      return [mentionOf(rich.user, spelled(inner))];
    case "bot_command":
      return [{ text: spelled(inner), isCommand: true }];
    case "url":
      return [linkTo(rich.url, spelled(inner))];
    case "custom_emoji":
      return [{ text: rich.alternative_text }];
    case "mathematical_expression":
      return [{ text: rich.expression }];
    default:
      return inner;
  }
}

const between = (separator: string, parts: Word[][]): Word[] =>
  parts.filter((part) => part.length > 0).flatMap((part, index) => (index > 0 ? [{ text: separator }, ...part] : part));
