import { z } from "zod";
import { SECOND } from "../../core/clock.ts";
import { type Nature, type Tool, ToolError, tool } from "../tool.ts";
import { FolderError, namesOf, refusal } from "./files.ts";
import { COMMAND_LIMITS, type CommandLimits, inMib } from "./limits.ts";
import { runSandboxed, type Stop } from "./sandbox.ts";
import type { Workspace } from "./workspace.ts";

export const PAGE_LENGTH = 4000;

const nature = (risk: Nature["risk"], idempotent: boolean) => (): Nature => ({
  risk,
  reach: "run",
  idempotent,
  reversible: false,
});

export function workspaceTools(overrides: Partial<CommandLimits> = {}): Tool[] {
  const limits = { ...COMMAND_LIMITS, ...overrides };
  return [
    tool({
      name: "read_file",
      description: 'Read a workspace file, or list a folder (".").',
      input: z.object({ path: z.string(), page: z.number().optional() }),
      timeoutMs: 30 * SECOND,
      nature: nature("read", true),
      async run({ path, page = 1 }, { workspace }) {
        const text = await workspace.read(path).catch((error) => listing(workspace, path, error));
        return { text: pageOf(path, text, page), outside: true };
      },
    }),
    tool({
      name: "write_file",
      description: "Create or replace a workspace file.",
      input: z.object({ path: z.string(), text: z.string() }),
      timeoutMs: 30 * SECOND,
      nature: nature("write", true),
      async run({ path, text }, { workspace }) {
        await workspace.write(path, text);
        return { text: `Wrote ${Buffer.byteLength(text)} bytes to ${path}.` };
      },
    }),
    tool({
      name: "run",
      description: "Run a shell command in the workspace. Has node, no network.",
      input: z.object({ command: z.string() }),
      // The command's own limit comes first, so that a slow one is a known failure and need not go to a person.
      timeoutMs: limits.timeMs + 30 * SECOND,
      nature: nature("write", false),
      async run({ command }, { workspace, signal }) {
        const outcome = await runSandboxed(workspace, command, { ...limits, signal });
        if (!outcome.ran) throw new ToolError(outcome.why);
        const { exit, output, stoppedBy } = outcome;
        const status = stoppedBy ? `Stopped: ${explain(stoppedBy, limits)}.` : `Exit status ${exit}.`;
        return { text: `${status}\n${output}`.trimEnd(), failed: exit !== 0, outside: true };
      },
    }),
  ];
}

const explain = (stop: Stop, limits: CommandLimits): string =>
  ({
    time: `it ran longer than ${limits.timeMs / SECOND} s`,
    memory: `it used more than ${inMib(limits.memoryBytes)} of memory`,
    disk: `the workspace grew past ${inMib(limits.diskBytes)} or ${limits.entries} files. Delete some`,
    output: `it printed more than ${inMib(limits.outputBytes)}`,
    signal: "the run was stopped",
    unwatched: "its use of memory and disk could not be measured",
  })[stop];

/** The files below `path`, where reading it failed because it is a folder. */
async function listing(workspace: Workspace, path: string, error: unknown): Promise<string> {
  if (!(error instanceof FolderError)) throw error;
  const prefix = namesOf(path)
    .map((name) => `${name}/`)
    .join("");
  const files = (await workspace.list()).filter((file) => file.path.startsWith(prefix));
  return files.map((file) => `${file.path} (${file.bytes} bytes)`).join("\n") || "No files.";
}

export function pageOf(path: string, text: string, page: number): string {
  const pages = Math.max(1, Math.ceil(text.length / PAGE_LENGTH));
  if (!Number.isInteger(page) || page < 1 || page > pages) {
    throw refusal(path, `has no page ${page}. Its pages are 1 to ${pages}`);
  }
  // A surrogate pair that straddles a boundary goes whole to the later page.
  const edge = (index: number) => (/[\udc00-\udfff]/.test(text.charAt(index)) ? index - 1 : index);
  return `${path}, page ${page} of ${pages}\n${text.slice(edge((page - 1) * PAGE_LENGTH), edge(page * PAGE_LENGTH))}`;
}
