import { like, or } from "drizzle-orm";
import { LAST_GOOD, type Library, loadLibrary, type Skill } from "../../agents/library.ts";
import { SAVED } from "../../agents/library-saved.ts";
import { skillsFor } from "../../agents/skills/finding.ts";
import type { Clock } from "../../core/clock.ts";
import { NO_LOG } from "../../core/log.ts";
import type { Gateway } from "../../gateway/gateway.ts";
import { openAiModel } from "../../model/client.ts";
import type { Model } from "../../model/port.ts";
import { Outbox } from "../../outbox/outbox.ts";
import { audienceAsLastKnown } from "../../people/audience.ts";
import { Voices } from "../../people/voices.ts";
import type { Runs, Workflow } from "../../runs/port.ts";
import { chats, people, values } from "../../store/schema/people.ts";
import { openInMemory } from "../../store/sqlite.ts";
import type { Workspaces } from "../../tools/workspace/workspace.ts";
import type { Beside } from "../runs/beside.ts";
import { wire } from "../wiring.ts";
import { SKILL_WORKFLOWS, workflowsOf } from "../workflows.ts";
import type { Script } from "./script.ts";

/** What stands in for the parts of the bot that a replay watches. */
export interface Doubles extends Pick<Model, "chat" | "structured">, Pick<Runs, "start"> {
  clock: Clock;
  /** Used in place of the skill of its name. */
  skill?: { name: string; text: string; folder?: string };
}

function refuse(): never {
  throw new Error("A replay has no network, files or tools. What a step reads of them must be `noted`.");
}
const ignore = async (): Promise<void> => {};

const NO_WORKSPACES: Workspaces = {
  open: (id) => ({ id, write: ignore, folder: refuse, read: refuse, bytes: refuse, list: refuse }),
  remove: ignore,
  sweep: ignore,
  exists: refuse,
};

/**
 * Today's workflows, prompts and tool descriptions, with no way out: no channel, hook, tool, MCP connection or
 * workspace, and a database in memory that holds only the script's chat and person. The real one is only read.
 */
export async function sealedBot(
  beside: Beside,
  script: Script,
  { clock, skill, start, ...asking }: Doubles,
): Promise<{ workflows: Record<string, Workflow>; close(): Promise<void> }> {
  const { settings, redact } = beside;
  const { db, close } = openInMemory();
  if (script.chat) await db.insert(chats).values({ ...script.chat, id: script.first.chat });
  if (script.person) await db.insert(people).values(script.person);
  await db.insertAll(
    values,
    await beside.db
      .select()
      .from(values)
      .where(or(like(values.name, `${LAST_GOOD}%`), like(values.name, `${SAVED}%`))),
  );

  const peers = settings.databaseUrl ? { tell: ignore } : undefined;
  const files = await loadLibrary(settings.home, SKILL_WORKFLOWS, { db, clock, log: NO_LOG, peers });
  const library = { ...files, skills: await skillsOf(beside, files, script, skill), save: refuse, refresh: ignore };
  const real = openAiModel(settings.model, { db, clock, redact, budget: settings.budget, alarm: ignore });
  const hadModel = [script.first, ...script.others].some(({ steps }) => steps.some(({ calls }) => calls.length > 0));
  const model = { ...real, ...asking, configured: real.configured || hadModel, embed: refuse, transcribe: refuse };
  const runs = {
    start,
    signal: ignore,
    erase: ignore,
    cancel: refuse,
    retry: refuse,
    unfinished: refuse,
    eventsThatSaw: refuse,
  };
  const world = { db, clock, redact, log: NO_LOG, channels: new Map() };
  const voices = new Voices(world.channels, settings.defaults);

  const wired = wire(
    { ...world, voices, outbox: new Outbox(world), runs, model, library },
    { ...settings, hooks: [] },
    { workspaces: NO_WORKSPACES },
  );
  const gateway: Gateway = {
    ...wired.gateway,
    tools: wired.gateway.tools.map((tool) => ({ ...tool, run: refuse })),
    mcp: { ...wired.gateway.mcp, find: refuse, named: refuse },
  };
  return { workflows: { ...wired.workflows, ...workflowsOf(gateway, refuse, settings) }, close };
}

/** Those that the script's chat has today. */
async function skillsOf({ db }: Beside, files: Library, { chat }: Script, given: Doubles["skill"]): Promise<Skill[]> {
  const skills = chat ? await skillsFor(files, db, await audienceAsLastKnown(db, chat)) : files.skills;
  const other = given && files.skillOf(given.name, given.text);
  if (!other) return skills;
  return [{ ...other, folder: given.folder ?? other.folder }, ...skills.filter(({ name }) => name !== other.name)];
}
