import { html } from "hono/html";
import { dollarsText, tokensText } from "../core/budget.ts";
import { MINUTE, SECOND } from "../core/clock.ts";
import { parseMarkdown } from "../core/markdown/parse.ts";
import type { Span } from "../core/markdown/tree.ts";
import type { Button, Text } from "../core/reply.ts";
import { durationText } from "../core/time.ts";
import type { Deed } from "./deeds.ts";
import type { View } from "./view.ts";

/** Markup. `html` escapes whatever else is put into it, and nothing here uses `raw`. */
export type Html = ReturnType<typeof html>;
type Part = Html | string | number | false | undefined | null | Part[];

/** Every page lies in one folder and links are relative, so a proxy may put any path before them. */
export const href = (page: string, query: Record<string, string> = {}): string =>
  [page, new URLSearchParams(query).toString()].filter(Boolean).join("?");

export const anchor = (label: Part, page: string, query?: Record<string, string>): Html =>
  html`<a href="${href(page, query)}">${label}</a>`;

export const section = (title: Part, ...parts: Part[]): Html => html`<section><h2>${title}</h2>${parts}</section>`;

export const badge = (label: string, tone = ""): Html => html`<span class="badge ${tone}">${label}</span>`;

/** Small print, with dots between its parts. */
export const byline = (...parts: Part[]): Html =>
  html`<p class="byline">${parts.filter(Boolean).map((part) => html`<span>${part}</span>`)}</p>`;

export const empty = (hint: Text): Html => html`<div class="empty">${prose(hint)}</div>`;

/** A list of cards, or the hint that says how to get one. */
export const cards = (items: Part[], hint: Text): Html =>
  items.length > 0 ? html`<ul class="cards">${items.map((item) => html`<li>${item}</li>`)}</ul>` : empty(hint);

export const fields = (entries: [label: string, value: Part][]): Html =>
  html`<dl>${entries.map(([label, value]) => value && html`<dt>${label}</dt><dd>${value}</dd>`)}</dl>`;

export const tiles = (entries: [label: string, value: Part][]): Html =>
  html`<ul class="tiles">${entries.map(([label, value]) => html`<li><b>${value}</b>${label}</li>`)}</ul>`;

export const folded = (summary: Part, ...parts: Part[]): Html =>
  html`<details><summary>${summary}</summary>${parts}</details>`;

export const form = (view: View, deed: Deed, label: string, field?: Html): Html =>
  html`<form method="post"><input type="hidden" name="deed" value="${view.seal(deed)}">${field}<button>${label}</button></form>`;

export const textField = (label: string, text: string): Html =>
  html`<label>${label}<textarea name="text" rows="4" required>${text}</textarea></label>`;

export const buttons = (view: View, all: Button[], { quiet = true } = {}): Html =>
  html`<div class="buttons">${all.map(({ label, ...button }) => form(view, { button, quiet }, label))}</div>`;

function spanOf({ text, bold, italic, strike, code, link }: Span): Part {
  let part: Part = code ? html`<code>${text}</code>` : text;
  if (bold) part = html`<b>${part}</b>`;
  if (italic) part = html`<i>${part}</i>`;
  if (strike) part = html`<s>${part}</s>`;
  return link ? html`<a href="${link}" rel="noreferrer">${part}</a>` : part;
}

/** Markdown, through the same tree as on every platform. */
export const prose = ({ markdown }: Text): Html =>
  html`${parseMarkdown(markdown).map((block) =>
    block.type === "code"
      ? html`<pre>${block.text}</pre>`
      : html`<p class="${block.quoted ? "text quoted" : "text"}">${block.spans.map(spanOf)}</p>`,
  )}`;

export const costText = ({ tokens, micros }: { tokens: number; micros: number | null }, { say }: View): string =>
  [`${tokensText(tokens)} ${say.tokens}`, micros !== null && dollarsText(micros)].filter(Boolean).join(", ");

export const lengthText = (ms: number): string =>
  ms < SECOND ? `${Math.round(ms)} ms` : ms < 2 * MINUTE ? `${(ms / SECOND).toFixed(1)} s` : durationText(ms);
