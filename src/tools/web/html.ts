// These libraries are heavy, so this file is imported on first use.

import { Readability } from "@mozilla/readability";
import { parseHTML } from "linkedom";
import { briefly, plainText } from "../../core/html.ts";
import { ToolError } from "../tool.ts";

const MOST_ELEMENTS = 20_000;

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
