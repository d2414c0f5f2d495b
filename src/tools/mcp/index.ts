import { unlessAborted } from "../../core/abort.ts";
import { type Clock, SECOND } from "../../core/clock.ts";
import type { Log } from "../../core/log.ts";
import { redactor } from "../../core/redact.ts";
import { fold } from "../../core/text.ts";
import type { Tool } from "../tool.ts";
import { connection } from "./connection.ts";
import { bounded, ranked } from "./match.ts";
import { prefixOf } from "./names.ts";
import type { McpSettings, Server } from "./settings.ts";

export interface Grantee {
  chat: string;
  /** The chat may draw on the team's memory. */
  team: boolean;
  specialist?: string;
}

export interface McpCatalogue {
  /** False when no server is set up for anyone. */
  readonly configured: boolean;
  /** Makes no connection. */
  servers(grantee: Grantee): { name: string; description?: string }[];
  /**
   * The best few tools for some words, a tool's name or a server's name. `more` names further matches, and `down` the
   * servers that did not answer.
   */
  find(
    grantee: Grantee,
    query: string,
    signal: AbortSignal,
  ): Promise<{ tools: Tool[]; more: string[]; down: string[] }>;
  /** A tool of a server that has gone down since is still found, and says so when it is run. */
  named(grantee: Grantee, toolName: string, signal: AbortSignal): Promise<Tool | undefined>;
  close(): Promise<void>;
}

/** How long a slow server may hold up a search of them all. It goes on starting meanwhile. */
const PATIENCE_MS = 10 * SECOND;

function grants({ chats, specialists }: Server, { chat, team, specialist }: Grantee): boolean {
  if (specialist === undefined) return chats ? chats.includes(fold(chat)) : team;
  // An empty `chats` keeps a server for specialists alone. They still do not bring it into a guest group.
  return specialists.includes(fold(specialist)) && (chats?.length ? chats.includes(fold(chat)) : team);
}

export function mcpCatalogue(settings: McpSettings, { clock, log }: { clock: Clock; log: Log }): McpCatalogue {
  const redact = redactor(settings.secrets);
  const all = settings.servers.map((server) => connection(server, clock, log.child({ server: server.name }), redact));
  const granted = (grantee: Grantee) => all.filter(({ server }) => grants(server, grantee));

  return {
    configured: all.length > 0,
    servers: (grantee) => granted(grantee).map(({ server: { name, description } }) => ({ name, description })),
    async find(grantee, query, signal) {
      const words = query.trim();
      const meant = granted(grantee).filter(({ server }) => fold(server.name) === fold(words));
      const asked = meant.length > 0 ? meant : granted(grantee);
      const asking = asked.map(async ({ server, tools }) => ({ server, tools: await tools(PATIENCE_MS) }));
      const answers = await unlessAborted(Promise.all(asking), signal);
      const offers = answers.flatMap(({ server, tools = [] }) => tools.map((tool) => ({ server, tool })));
      return {
        ...bounded(meant.length > 0 || !words ? offers.map(({ tool }) => tool) : ranked(offers, words)),
        down: answers.filter(({ tools }) => !tools).map(({ server }) => server.name),
      };
    },
    async named(grantee, toolName, signal) {
      const home = granted(grantee).find(({ server }) => toolName.startsWith(prefixOf(server.name)));
      if (!home) return undefined;
      const tools = (await unlessAborted(home.tools(), signal)) ?? home.remembered();
      return tools.find(({ name }) => name === toolName);
    },
    async close() {
      await Promise.all(all.map(({ close }) => close()));
    },
  };
}
