import type { Message } from "../../core/event.ts";
import type { Self } from "./credentials.ts";
import type { Directory } from "./directory.ts";

/** What it takes to read Slack's payloads. */
export interface Reader {
  self: Self;
  directory: Directory;
}

/** `<target>` or `<target|label>`. A typed `<` arrives as `&lt;`, so this matches only Slack's own markup. */
const MARKUP = /<([^<>|]+)(?:\|([^<>]*))?>/g;
const MOST_LOOKUPS = 20;

export const escaped = (text: string): string =>
  text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

export const unescaped = (text: string): string =>
  text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");

const targetsIn = (text: string): string[] => [...text.matchAll(MARKUP)].map(([, target = ""]) => target);

/** Slack's markup as plain text, with mentions named and links spelled out. */
export async function decoded(text: string, { self, directory }: Reader): Promise<string> {
  async function nameOf(target: string): Promise<string | undefined> {
    const id = target.slice(1);
    if (target.startsWith("#")) return directory.publicName(id);
    return id === self.user ? self.name : (await directory.person(id)).name;
  }
  const targets = [...new Set(targetsIn(text))].filter((target) => /^[@#]/.test(target)).slice(0, MOST_LOOKUPS);
  const names = new Map(await Promise.all(targets.map(async (target) => [target, await nameOf(target)] as const)));
  return unescaped(
    text.replaceAll(MARKUP, (_, target: string, label?: string) => spelled(target, label, names.get(target))),
  );
}

function spelled(target: string, label: string | undefined, name: string | undefined): string {
  const [sigil, id] = [target.charAt(0), target.slice(1)];
  if (sigil === "@") return `@${name && name !== id ? escaped(name) : label || id}`;
  if (sigil === "#") return `#${label || name || id}`;
  if (sigil === "!") return label || `@${id.replace("subteam^", "")}`;
  if (!label) return target;
  // Slack links a bare domain, address or number by itself.
  return target === label || target.replace(/^\w+:(\/\/)?/, "") === label ? label : `${label} (${target})`;
}

export function namesIn(text: string, self: Self): Message["names"] {
  const targets = targetsIn(text);
  if (targets.includes(`@${self.user}`)) return "us";
  return targets.some((target) => /^(@|!subteam)/.test(target)) ? "others" : undefined;
}

/** Drops a mention of the bot that opens or closes the text. */
export function withoutAddress(text: string, self: Self): string {
  const mention = `<@${self.user}(?:\\|[^<>]*)?>`;
  return text
    .trim()
    .replace(new RegExp(`^${mention}[\\s,:，：]*`), "")
    .replace(new RegExp(`${mention}$`), "")
    .trimEnd();
}
