import { Violation } from "./errors.ts";

interface Range {
  tag: string;
  from: number;
  to: number;
  href?: string;
}

const TAGS = new Set("b strong i em u ins s strike del tg-spoiler a code pre blockquote".split(" "));
const NAMED = { lt: "<", gt: ">", amp: "&", quot: '"' };
const TOKEN = /<(\/?)([a-z-]+)((?: [a-z-]+(?:="[^"<>]*")?)*)>|[^<>]+|[<>]/g;
/** In order of precedence: a name inside an address is no mention. */
const DETECTED = {
  url: /https?:\/\/[\w-]+(?:\.[\w-]+)+(?::\d+)?(?:[/?#][^\s<>"]*)?/g,
  email: /[\w.+-]{0,63}\w@[\w-]+(?:\.[\w-]+)+/g,
  bot_command: /(?<![\w/<>])\/\w+(?:@\w+)?/g,
  mention: /(?<!\w)@\w+/g,
};

/** The entities that Telegram finds in any text by itself. */
export function detect(text: string) {
  const entities: { type: string; offset: number; length: number }[] = [];
  for (const [type, pattern] of Object.entries(DETECTED)) {
    for (const { index: offset, 0: found } of text.matchAll(pattern)) {
      const overlaps = entities.some(
        (other) => other.offset < offset + found.length && offset < other.offset + other.length,
      );
      if (!overlaps) entities.push({ type, offset, length: found.length });
    }
  }
  return entities.sort((a, b) => a.offset - b.offset);
}

/** What people would see of a message that the bot sends. Throws where Telegram would refuse it. */
export function display(raw: unknown, parseMode?: string) {
  if (typeof raw !== "string") throw new Violation("message text is empty");
  if (/\p{Surrogate}/u.test(raw)) throw new Violation("text must be encoded in UTF-8");
  if (Buffer.byteLength(raw) > 32 * 1024) throw new Violation("text is too long");
  if (parseMode && parseMode !== "HTML") throw new Violation("unsupported parse_mode");
  const { text, ranges } = parseMode ? parseHtml(raw) : { text: raw, ranges: [] };
  if (/^[\s\u200b-\u200f\u2060\u2800\ufeff]*$/.test(text)) throw new Violation("message text is empty");
  if ([...text].length > 4096) throw new Violation("message is too long");
  if (ranges.length > 100) throw new Violation("ENTITIES_TOO_LONG");

  const covered = (at: number, ...tags: string[]) =>
    ranges.some(({ tag, from, to }) => tags.includes(tag) && from <= at && at < to);
  const detected = detect(text);
  const found = (type: string, ...unlessIn: string[]) =>
    detected
      .filter((entity) => entity.type === type && !covered(entity.offset, ...unlessIn))
      .map(({ offset, length }) => text.slice(offset, offset + length));
  const hrefs = ranges.flatMap((range) => range.href ?? []);
  return {
    text: text.trim(),
    codeBlocks: ranges.filter(({ tag }) => tag === "pre").map(({ from, to }) => text.slice(from, to)),
    links: [
      ...hrefs,
      ...found("url", "a", "code", "pre"),
      ...found("email", "a", "code", "pre").map((address) => `mailto:${address}`),
    ],
    // A link is no shelter for a name: Telegram drops links that it dislikes, and keeps their text.
    pings: [...found("mention", "code", "pre"), ...hrefs.filter((href) => href.startsWith("tg:"))],
  };
}

function parseHtml(html: string) {
  const open: Omit<Range, "to">[] = [];
  const ranges: Range[] = [];
  let text = "";
  for (const [token, closes, tag, attributes] of html.matchAll(TOKEN)) {
    const parent = open.at(-1)?.tag;
    if (!tag) {
      if (token === "<" || token === ">") throw unparsable(`unescaped "${token}"`);
      text += decode(token);
    } else if (closes) {
      const range = open.pop();
      if (range?.tag !== tag) throw unparsable(`unmatched end tag "${tag}"`);
      const namesLanguage = tag === "code" && open.at(-1)?.tag === "pre";
      if (!namesLanguage) ranges.push({ ...range, to: text.length });
    } else {
      if (!TAGS.has(tag)) throw unparsable(`unsupported start tag "${tag}"`);
      const inCode = parent === "code" || (parent === "pre" && tag !== "code");
      const repeats = ["a", "blockquote"].includes(tag) && open.some((range) => range.tag === tag);
      if (inCode || repeats) throw unparsable(`"${tag}" cannot be nested here`);
      const href = attributes.match(/ href="([^"]*)"/)?.[1];
      open.push({ tag, from: text.length, href: href && decode(href) });
    }
  }
  if (open.length > 0) throw unparsable(`can't find end tag corresponding to start tag "${open[0].tag}"`);
  return { text, ranges };
}

const decode = (html: string) =>
  html.replaceAll(/&(?:(lt|gt|amp|quot);|#(\d+);|#x([\da-f]+);)?/g, (_, name, decimal, hex) => {
    if (name) return NAMED[name];
    if (decimal || hex) return String.fromCodePoint(decimal ? Number(decimal) : Number.parseInt(hex, 16));
    throw unparsable('unescaped "&"');
  });

const unparsable = (why: string) => new Violation(`can't parse entities: ${why}`);
