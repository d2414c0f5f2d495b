import { stringify } from "yaml";
import { oneLine } from "../../core/text.ts";

/** An address, or else what Markdown or Obsidian would take for markup: tags, maths, comments, highlights, block ids. */
const MARKUP =
  /(https?:\/\/[\w\-.~:/?#@!&'()*+,;=%]*[\w/=#-])|[\\`*_[\]<>#|~$^]|&(?=#?\w+;)|%(?=%)|(?<=%)%|=(?==)|(?<==)=/g;

/** Somebody's words as one paragraph, in which nothing acts as markup and nothing is loaded. */
export const literal = (text: string): string =>
  text
    .trim()
    .replaceAll(MARKUP, (found, address?: string) =>
      address ? `<${address.replaceAll("%%", "%25%25")}>` : `\\${found}`,
    )
    .split(/[\r\n]/)
    .map((line) => line.trim().replace(/^(\d+(?=[.)])|(?=[-+=:]))/, "$1\\"))
    .filter(Boolean)
    .join("\n");

export const inline = (text: string): string => literal(oneLine(text));

type Part = string | false | null | undefined;

export const bullets = (items: Part[]): string =>
  items.flatMap((item) => (item ? `- ${item.replaceAll("\n", "\n  ")}` : [])).join("\n");

/** Nothing if it has no body. */
export const section = (heading: string, body: string): string => body && `## ${heading}\n\n${body}`;

/** Properties must not hold people's words, since Obsidian follows links there too. */
export function page(properties: Record<string, string | undefined>, title: string, ...parts: Part[]): string {
  return `${[`---\n${stringify(properties)}---`, `# ${inline(title)}`, ...parts].filter(Boolean).join("\n\n")}\n`;
}
