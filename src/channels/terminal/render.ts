import { styleText } from "node:util";
import type { Key } from "../../core/channel.ts";
import type { Block, Span } from "../../core/markdown/tree.ts";

export interface Page {
  text: string;
  keys: Key[];
}

/** Control characters could move the cursor or retitle the window. */
export const printable = (text: string): string => text.replaceAll(/(?![\n\t])\p{Cc}/gu, "");

export function render(blocks: Block[], buttons: Key[][], colour: boolean): Page[] {
  const styled = (format: Parameters<typeof styleText>[0], text: string): string =>
    colour ? styleText(format, text, { validateStream: false }) : text;

  function spanText(span: Span, next: Span | undefined): string {
    const formats = [
      span.bold && "bold",
      span.italic && "italic",
      span.strike && "strikethrough",
      span.code && "cyan",
    ] as const;
    const text = formats.reduce((sofar, format) => (format ? styled(format, sofar) : sofar), printable(span.text));
    const spelledOut =
      span.link === undefined ||
      span.link === next?.link ||
      span.link.replace(/\/$/, "").endsWith(span.text.replace(/\/$/, ""));
    return spelledOut ? text : `${text} (${span.link})`;
  }

  function blockText(block: Block): string {
    if (block.type === "code") return styled("cyan", printable(block.text).replaceAll(/^/gm, "    "));
    const text = block.spans.map((span, index) => spanText(span, block.spans[index + 1])).join("");
    return block.quoted ? text.replaceAll(/^/gm, "│ ") : text;
  }

  return [{ text: blocks.map(blockText).join("\n\n"), keys: buttons.flat() }];
}
