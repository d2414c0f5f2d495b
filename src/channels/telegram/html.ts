import { type Block, type Prose, type Span, textOf } from "../../core/markdown/tree.ts";

/** An `@name` that would notify someone, as the first group. A URL's path and an e-mail address hold none. */
const NAMES = /https?:\/\/[\w-]+(?:\.[\w-]+)+(?::\d+)?\/[^\s<>"]*|(?<!\w)(@\w+)/g;

type Range = [from: number, to: number];

const STYLES = [
  ["bold", "b"],
  ["italic", "i"],
  ["strike", "s"],
] as const;

export const toHtml = (blocks: Block[]): string => blocks.map(blockHtml).join("\n\n");

/** The text that people see of `toHtml`'s output. */
export const shownText = (html: string): string =>
  html
    .replaceAll(/<[^>]*>/g, "")
    .replaceAll("&lt;", "<")
    .replaceAll("&gt;", ">")
    .replaceAll("&quot;", '"')
    .replaceAll("&amp;", "&");

/** The same for sending with no markup: links are spelled out while they fit, and a full-width @ keeps names quiet. */
export function toPlain(html: string, limit: number): string {
  const withLinks = shownText(
    html.replaceAll(/<a href="([^"]*)">([^<]*)<\/a>/g, (_, url, label) => (url === label ? url : `${label} (${url})`)),
  );
  const text = withLinks.length <= limit ? withLinks : shownText(html);
  return text.replaceAll(NAMES, (match, name) => (name ? match.replace("@", "＠") : match));
}

function blockHtml(block: Block): string {
  if (block.type === "code") {
    const text = escaped(block.text);
    return block.language ? `<pre><code class="language-${block.language}">${text}</code></pre>` : `<pre>${text}</pre>`;
  }
  const html = withQuietNames(block).map(spanHtml).join("");
  return block.quoted ? `<blockquote>${html}</blockquote>` : html;
}

function spanHtml(span: Span): string {
  const text = escaped(span.text);
  // Code can neither hold nor sit in other formatting, and a link matters more than a typeface.
  if (span.code && !span.link) return `<code>${text}</code>`;
  // Telegram links an e-mail address by itself.
  const linked =
    span.link && span.link !== `mailto:${span.text}` ? `<a href="${escaped(span.link)}">${text}</a>` : text;
  return STYLES.reduce((html, [style, tag]) => (span[style] ? `<${tag}>${html}</${tag}>` : html), linked);
}

/** Telegram looks for names after it has parsed the markup, so one can run across spans. */
function withQuietNames(block: Prose): Span[] {
  const names = [...textOf(block).matchAll(NAMES)].filter((match) => match[1]);
  let end = 0;
  return block.spans.flatMap((span) => {
    const start = end;
    end += span.text.length;
    const within = names.filter(({ index }) => start <= index && index < end);
    const ranges = within.map((name): Range => [name.index - start, name.index - start + name[0].length]);
    return quieted(span, ranges).filter(({ text }) => text !== "");
  });
}

/** Names become code. A link cannot hold code, so there an invisible joiner follows the @. */
function quieted(span: Span, names: Range[]): Span[] {
  if (span.link) {
    const text = span.text.replaceAll("@", (_, at) => (names.some(([from]) => from === at) ? "@\u2060" : "@"));
    return [{ ...span, text }];
  }
  if (span.code) return [span];
  const cuts = [0, ...names.flat()];
  return cuts.map((from, index) => ({ ...span, text: span.text.slice(from, cuts[index + 1]), code: index % 2 === 1 }));
}

const escaped = (text: string): string =>
  text
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;")
    .replaceAll(">", "&gt;")
    .replaceAll('"', "&quot;")
    .replaceAll(/\p{Surrogate}/gu, "\ufffd");
