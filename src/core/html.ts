// This library is heavy, so this file is imported on first use.
import { runInNewContext } from "node:vm";
import { compile } from "html-to-text";
import { SECOND } from "./clock.ts";

const PARSE_MS = 2 * SECOND;

/** Markup as plain text, with its paragraphs, lists and table rows kept apart. */
const converter = (links: object): ((html: string) => string) =>
  compile({
    wordwrap: false,
    selectors: [
      { selector: "a", options: links },
      { selector: "tr", format: "block", options: { leadingLineBreaks: 1, trailingLineBreaks: 1 } },
      ...["td", "th"].map((selector) => ({
        selector,
        format: "inlineSurround",
        options: { prefix: "", suffix: " | " },
      })),
      ...["dt", "dd", "figcaption"].map((selector) => ({ selector, format: "block" })),
      ...["h1", "h2", "h3", "h4", "h5", "h6"].map((selector) => ({ selector, options: { uppercase: false } })),
      ...["img", "svg", "title", "template", "[hidden]"].map((selector) => ({ selector, format: "skip" })),
    ],
  });

export const plainText = converter({ ignoreHref: true });
export const textWithLinks = converter({ hideLinkHrefIfSameAsText: true, noAnchorUrl: true });

/** Parsing holds up every chat, and deep nesting makes it take minutes. Only `vm` can interrupt synchronous code. */
export function briefly<T>(parse: () => T): T | undefined {
  try {
    return runInNewContext("parse()", { parse }, { timeout: PARSE_MS });
  } catch {
    return undefined;
  }
}
