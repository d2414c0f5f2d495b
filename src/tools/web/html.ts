// These libraries are heavy, so this file is imported on first use.
import { runInNewContext } from "node:vm";
import { Readability } from "@mozilla/readability";
import { compile } from "html-to-text";
import { parseHTML } from "linkedom";
import { SECOND } from "../../core/clock.ts";
import { ToolError } from "../tool.ts";

const PARSE_MS = 2 * SECOND;
const MOST_ELEMENTS = 20_000;

/** Markup as plain text, with its paragraphs, lists and table rows kept apart. */
export const plainText = compile({
  wordwrap: false,
  selectors: [
    { selector: "a", options: { ignoreHref: true } },
    { selector: "tr", format: "block", options: { leadingLineBreaks: 1, trailingLineBreaks: 1 } },
    ...["td", "th"].map((selector) => ({ selector, format: "inlineSurround", options: { prefix: "", suffix: " | " } })),
    ...["dt", "dd", "figcaption"].map((selector) => ({ selector, format: "block" })),
    ...["h1", "h2", "h3", "h4", "h5", "h6"].map((selector) => ({ selector, options: { uppercase: false } })),
    ...["img", "svg", "title", "template", "[hidden]"].map((selector) => ({ selector, format: "skip" })),
  ],
});

/** The page's article, or all of its text where no article can be made out. */
export function readHtml(html: string): { title: string; text: string } {
  const page = briefly(() => articleOf(html)) ?? briefly(() => ({ title: titleOf(html), text: plainText(html) }));
  if (!page) throw new ToolError("The page's markup is too complex to read.");
  return page;
}

function articleOf(html: string): { title: string; text: string } | undefined {
  // linkedom adds no missing <body>, and Readability then sees only a part of the page.
  if (!/<body[\s>]/i.test(html)) return undefined;
  const article = new Readability(parseHTML(html).document, { maxElemsToParse: MOST_ELEMENTS }).parse();
  const text = plainText(article?.content ?? "");
  return text.trim() ? { title: article?.title ?? "", text } : undefined;
}

const titleOf = (html: string): string => plainText(/<title>([^<]*)/i.exec(html)?.[1] ?? "");

/** Parsing holds up every chat, and deep nesting makes it take minutes. Only `vm` can interrupt synchronous code. */
function briefly<T>(parse: () => T): T | undefined {
  try {
    return runInNewContext("parse()", { parse }, { timeout: PARSE_MS });
  } catch {
    return undefined;
  }
}
