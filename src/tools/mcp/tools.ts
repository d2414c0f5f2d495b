import type { Tool as Listed } from "@modelcontextprotocol/client";
import { z } from "zod";
import type { Log } from "../../core/log.ts";
import { clip, glimpse } from "../../core/text.ts";
import { type Nature, type Result, type Tool, tool } from "../tool.ts";
import { toolName } from "./names.ts";
import type { Server } from "./settings.ts";

export type Caller = (tool: Listed, input: Record<string, unknown>, signal: AbortSignal) => Promise<Result>;

interface Means {
  call: Caller;
  problemWith(schema: Record<string, unknown>, input: unknown): string | undefined;
  log: Log;
}

const LONGEST_DESCRIPTION = 400;
const WORDY_SCHEMA_BYTES = 4000;
const MOST_SCHEMA_BYTES = 12_000;

export const bytesOf = (value: unknown): number => Buffer.byteLength(JSON.stringify(value));

/** A server's list under our contract. What the server says of a tool's safety counts for nothing. */
export function toolsOf(server: Server, listed: Listed[], { call, problemWith, log }: Means): Tool[] {
  const unknown = [...server.tools.keys()].filter((name) => !listed.some((entry) => entry.name === name));
  if (unknown.length > 0) log.warn({ tools: unknown }, "samovar.yaml names tools that this MCP server does not have");

  const tools = new Map<string, Tool>();
  for (const entry of listed) {
    const risk = server.tools.get(entry.name) ?? server.risk;
    const name = toolName(server.name, entry.name);
    if (risk === "off" || tools.has(name) || entry.execution?.taskSupport === "required") continue;
    const parameters = shownSchema(entry.inputSchema);
    if (bytesOf(parameters) > MOST_SCHEMA_BYTES) {
      log.warn({ tool: name }, "An MCP tool is left out, because its schema is too large");
      continue;
    }
    const nature: Nature = {
      risk,
      reach: risk === "read" && server.contained ? "run" : "outside",
      idempotent: risk === "read",
      reversible: false,
    };
    const input = z.record(z.string(), z.unknown()).superRefine((value, context) => {
      const problem = problemWith(entry.inputSchema, value);
      if (problem !== undefined) context.addIssue({ code: "custom", message: clip(problem, 500) });
    });
    tools.set(
      name,
      tool({
        name,
        description: glimpse(entry.description ?? entry.title ?? entry.name, LONGEST_DESCRIPTION),
        input,
        parameters,
        timeoutMs: server.timeoutMs,
        nature: () => nature,
        run: (given, { signal }) => call(entry, given, signal),
      }),
    );
  }
  return [...tools.values()];
}

/** A large schema loses its prose. Arguments are still checked against the whole of it. */
function shownSchema({ $schema: _dialect, ...rest }: Record<string, unknown>): Record<string, unknown> {
  // OpenAI refuses an object without `properties`.
  const schema = { properties: {}, ...rest };
  if (bytesOf(schema) <= WORDY_SCHEMA_BYTES) return schema;
  const isProse = (key: string, value: unknown) => /^(description|title)$/.test(key) && typeof value === "string";
  return JSON.parse(JSON.stringify(schema, (key, value) => (isProse(key, value) ? undefined : value)));
}
