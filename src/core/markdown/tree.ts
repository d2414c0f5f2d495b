/**
 * Markdown, flattened to what every chat platform can show. All `text` is literal: a renderer escapes it and never
 * interprets it.
 */
export type Block = Prose | Code;

/** A paragraph, heading, list or quote. Its lines are separated by newlines inside the spans. */
export interface Prose {
  type: "prose";
  spans: Span[];
  quoted?: boolean;
}

/** Fixed-width text: code, or a table laid out in columns. */
export interface Code {
  type: "code";
  text: string;
  /** Letters, digits and `+#_-` only. */
  language?: string;
}

export interface Span {
  text: string;
  bold?: boolean;
  italic?: boolean;
  strike?: boolean;
  code?: boolean;
  /** Always a well-formed http, https or mailto URL. */
  link?: string;
}

export const textOf = (block: Block): string =>
  block.type === "code" ? block.text : block.spans.map((span) => span.text).join("");
