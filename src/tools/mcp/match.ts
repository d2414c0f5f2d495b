import { fold } from "../../core/text.ts";
import { termsOf } from "../../memory/terms.ts";
import type { Tool } from "../tool.ts";
import { prefixOf } from "./names.ts";
import type { Server } from "./settings.ts";
import { bytesOf } from "./tools.ts";

const MOST_TOOLS = 6;
const MOST_BYTES = 6000;
const MOST_NAMES = 40;

export interface Offer {
  server: Server;
  tool: Tool;
}

const termsIn = (text: string): Set<string> =>
  new Set(termsOf(`${text} ${text.replaceAll(/(?<=[a-z])(?=[A-Z])/g, " ")}`));

/** Best first. A rare word counts for more than a common one, and a tool's name for more than its description. */
export function ranked(offers: Offer[], query: string): Tool[] {
  const typed = fold(query).split(/[\s,]+/);
  const entries = offers.map(({ server, tool }) => {
    const own = tool.name.slice(prefixOf(server.name).length);
    // A name of one plain word, such as `search`, may be in a query by chance.
    const named =
      typed.includes(fold(tool.name)) || (typed.includes(fold(own)) && (typed.length === 1 || /[_-]/.test(own)));
    const about = termsIn(`${own} ${tool.description} ${server.name} ${server.description ?? ""}`);
    return { tool, name: termsIn(own), about, score: named ? 1000 : 0 };
  });
  for (const term of termsIn(query)) {
    const holders = entries.filter(({ about }) => about.has(term));
    const rarity = Math.log(1 + entries.length / holders.length);
    for (const entry of holders) entry.score += rarity * (entry.name.has(term) ? 2 + 1 / entry.name.size : 1);
  }
  return entries
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ tool }) => tool);
}

/** The first few that fit a request, and the names of the next. The very first always fits. */
export function bounded(matches: Tool[]): { tools: Tool[]; more: string[] } {
  const tools: Tool[] = [];
  const more: string[] = [];
  let spent = 0;
  for (const tool of matches) {
    const { name, description, parameters } = tool;
    const bytes = bytesOf({ name, description, parameters });
    if (tools.length === 0 || (tools.length < MOST_TOOLS && spent + bytes <= MOST_BYTES)) {
      tools.push(tool);
      spent += bytes;
    } else if (more.length < MOST_NAMES) more.push(name);
  }
  return { tools, more };
}
