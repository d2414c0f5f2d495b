import { join } from "node:path";
import { type Finding, failure, note, ok, warning } from "../../core/checkup.ts";
import { systemClock as clock } from "../../core/clock.ts";
import { warningsTo } from "../../core/log.ts";
import { type Redact, redactor } from "../../core/redact.ts";
import { connection } from "../../tools/mcp/connection.ts";
import type { McpSettings, Server } from "../../tools/mcp/settings.ts";
import { runSandboxed } from "../../tools/workspace/sandbox.ts";
import { workspaces } from "../../tools/workspace/workspace.ts";
import { counted } from "../counted.ts";
import { inScratch } from "./scratch.ts";

/** Only a warning: the bot does all else without one. */
export async function checkSandbox(): Promise<Finding[]> {
  const outcome = await inScratch((folder) =>
    runSandboxed(workspaces(join(folder, "workspaces")).open("doctor"), "touch probe"),
  );
  if (outcome.ran && outcome.exit === 0) return [ok("A command ran in the sandbox.")];
  const why = outcome.ran ? `It ended with status ${outcome.exit}: ${outcome.output}` : outcome.why;
  return [warning(`The bot cannot run commands or a sprint's tests. ${why}`, "Set it up as docs/sandbox.md says.")];
}

export async function checkMcp({ servers, secrets }: McpSettings): Promise<Finding[]> {
  if (servers.length === 0) return [note("None is set up.")];
  return (await Promise.all(servers.map((server) => checkServer(server, redactor(secrets))))).flat();
}

/** Connects as the bot does, and reports what the bot would log. It calls no tool. */
async function checkServer(server: Server, redact: Redact): Promise<Finding[]> {
  const entry = `mcpServers.${server.name} in samovar.yaml`;
  const logged: { fields: Record<string, unknown>; message: string }[] = [];
  const log = warningsTo((fields, message) => logged.push({ fields, message }));
  const link = connection(server, clock, log, redact);
  const tools = await link.tools().finally(link.close);
  if (tools) {
    const warnings = logged.map(({ fields, message }) =>
      warning(`${server.name}: ${message} (${Object.values(fields).join(", ")}).`, `Correct the tools of ${entry}.`),
    );
    return [ok(`${server.name} offers ${counted(tools.length, "tool")}.`), ...warnings];
  }
  const { cause, stderr } = logged.at(-1)?.fields ?? {};
  const fix =
    "url" in server.address
      ? `Check that it is running, and the url and headers of ${entry}.`
      : `Check that ${server.address.command} is installed, and the command, args and env of ${entry}.`;
  return [failure(`${server.name} is down (${cause}).${stderr ? ` It said: ${stderr}` : ""}`, fix)];
}
