import { z } from "zod";
import { MINUTE } from "../../core/clock.ts";
import { fold } from "../../core/text.ts";
import type { ToolOffer } from "../../model/port.ts";
import { audienceOf } from "../../people/audience.ts";
import { noted } from "../../runs/notes.ts";
import type { Step } from "../../runs/port.ts";
import type { ToolHook } from "../../tools/hooks.ts";
import type { Grantee, McpCatalogue } from "../../tools/mcp/index.ts";
import { offerOf } from "../../tools/offer.ts";
import { HARMLESS, type Tool, tool, type Use } from "../../tools/tool.ts";
import type { Workspaces } from "../../tools/workspace/workspace.ts";
import type { Services } from "../services.ts";
import { READ_SKILL } from "../skills/resources.ts";
import type { Task } from "./task.ts";

/** The services, and every tool that an agent could be granted. */
export interface Equipped extends Services {
  tools: Tool[];
  hooks: ToolHook[];
  mcp: McpCatalogue;
  workspaces: Workspaces;
}

/** A first request offers only these, which keeps a short question cheap. */
const EVERYDAY = ["search", "command", "read_page", "web_search", "propose_skill"];
const MOST_NAMED = 6;
const MORE = {
  name: "more_tools",
  description: "Load more tools",
  input: z.object({ query: z.string().max(200).optional() }),
};

/** Whoever uses tools: which it may have, and where it works. */
type User = Pick<Task, "id" | "grants" | "specialist" | "skill">;

/** A skill can only take tools away. */
const isAllowed = ({ skill }: User, name: string): boolean =>
  !skill?.tools || name === READ_SKILL || skill.tools.includes(fold(name));

const granted = ({ tools }: Equipped, task: User): Tool[] =>
  tools.filter(({ name }) => task.grants.includes(name) && isAllowed(task, name));

/** Those of some tools that this installation has: `web_search`, for one, needs a search service. */
export const toolsAtHand = ({ tools }: Equipped, names: string[]): string[] =>
  names.filter((name) => tools.some((one) => one.name === name));

const granteeOf = ({ specialist }: User, { audience, scene }: Use): Grantee => ({
  chat: audience.here,
  // An agent that was given the team's memory was not given its tools.
  team: audience.team === 1 && scene.person.is !== "agent",
  specialist,
});

export async function useOf(equipped: Equipped, task: User, step: Step): Promise<Use> {
  const scene = await equipped.voices.scene(equipped.db, step.origin);
  const audience = await audienceOf(equipped, scene.chat);
  return { step, signal: step.signal, scene, audience, workspace: equipped.workspaces.open(task.id) };
}

export async function offersFor(equipped: Equipped, task: Task, step: Step): Promise<ToolOffer[]> {
  const all = granted(equipped, task);
  const shown =
    task.rounds.length > 0 || task.specialist || task.skill ? all : all.filter(({ name }) => EVERYDAY.includes(name));
  const servers = equipped.mcp.configured
    ? equipped.mcp.servers(await noted(step, "grantee", async () => granteeOf(task, await useOf(equipped, task, step))))
    : [];
  const unshown = [...all.filter((one) => !shown.includes(one)), ...servers.slice(0, MOST_NAMED)].map(
    ({ name }) => name,
  );
  const more = offerOf({ ...MORE, description: `${MORE.description}: ${unshown.join(", ")}` });
  return [...shown.map(offerOf), ...(unshown.length > 0 ? [more] : []), ...task.loaded];
}

/** Undefined unless it is granted now. A granted tool may be called before it was offered. */
export async function toolNamed(equipped: Equipped, task: User, name: string, use: Use): Promise<Tool | undefined> {
  const grantee = granteeOf(task, use);
  if (name !== MORE.name && !isAllowed(task, name)) return undefined;
  if (name !== MORE.name)
    return granted(equipped, task).find((one) => one.name === name) ?? equipped.mcp.named(grantee, name, use.signal);
  return tool({
    ...MORE,
    timeoutMs: MINUTE,
    nature: () => HARMLESS,
    async run({ query = "" }, { signal }) {
      const { tools: found, more, down } = await equipped.mcp.find(grantee, query, signal);
      const tools = found.filter((one) => isAllowed(task, one.name));
      const names = [...granted(equipped, task), ...tools].map((one) => one.name);
      const others = more.length > 0 ? ` Ask by name for: ${more.join(", ")}.` : "";
      const missing = down.length > 0 ? ` These servers are down: ${down.join(", ")}.` : "";
      return { text: `You now have: ${names.join(", ")}.${others}${missing}`, offers: tools.map(offerOf) };
    },
  });
}
