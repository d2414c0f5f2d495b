import { validateHeaderName, validateHeaderValue } from "node:http";
import { z } from "zod";
import { SECOND } from "../../core/clock.ts";
import { SetupError } from "../../core/errors.ts";
import { fold, isWebAddress } from "../../core/text.ts";
import { quotable } from "../../core/yaml.ts";
import type { Nature } from "../tool.ts";
import { secretsOf } from "./secrets.ts";

/** YAML reads `8080` and `true` as other things than text. */
const word = z.union([z.string(), z.number(), z.boolean()], "Expected text").transform(String);
const risk = z.enum(["read", "write", "dangerous", "off"]);
const CHAT_ID = "A chat is written like telegram:-1001 or slack:C0AB";

// Strict, because a misspelt `chats` would grant the server to the whole team.
const serverEntry = z.strictObject({
  type: z.string().optional(),
  disabled: z.boolean().optional(),
  command: z.string().trim().optional(),
  args: z.array(word).nullish(),
  env: z.record(z.string(), word).nullish(),
  cwd: z.string().optional(),
  url: z.string().trim().optional(),
  headers: z.record(z.string(), word).nullish(),
  chats: z.array(z.string(CHAT_ID).regex(/^\w+:\S+$/, CHAT_ID)).optional(),
  specialists: z.array(z.string().trim()).nullish(),
  risk: risk.optional(),
  tools: z.record(z.string(), risk).nullish(),
  contained: z.boolean().optional(),
  timeout: quotable(z.number().positive().max(3600, "A timeout is in seconds, up to 3600")).optional(),
  description: z.string().trim().max(200).optional(),
});
type Entry = z.infer<typeof serverEntry>;

/** The value of `mcpServers` in samovar.yaml. */
export const mcpFile = z.record(z.string().regex(/\S/, "A server needs a name"), serverEntry).nullish();

export type Address =
  | { command: string; args: string[]; env: Record<string, string>; cwd?: string }
  | { url: string; headers: Record<string, string> };

export interface Server {
  name: string;
  description?: string;
  address: Address;
  /** Folded. Absent for every chat that may draw on the team's memory. */
  chats?: string[];
  /** Folded. */
  specialists: string[];
  /** Of the tools that `tools` does not name. */
  risk: Nature["risk"] | "off";
  tools: Map<string, Server["risk"]>;
  /** The owner's word that its tools cannot carry data out. */
  contained: boolean;
  timeoutMs: number;
}

export interface McpSettings {
  /** Without the disabled ones. */
  servers: Server[];
  /** For redaction. */
  secrets: string[];
}

export function readMcpSettings(file: z.infer<typeof mcpFile>): McpSettings {
  const entries = Object.entries(file ?? {});
  return {
    servers: entries.filter(([, entry]) => !entry.disabled).map(([name, entry]) => readServer(name, entry)),
    secrets: [...new Set(entries.flatMap(([, entry]) => secretsOf(entry)))],
  };
}

const readServer = (name: string, entry: Entry): Server => ({
  name,
  description: entry.description || undefined,
  address: readAddress(name, entry),
  chats: entry.chats?.map(fold),
  specialists: (entry.specialists ?? []).map(fold),
  risk: entry.risk ?? "dangerous",
  tools: new Map(Object.entries(entry.tools ?? {})),
  contained: entry.contained ?? false,
  timeoutMs: Math.ceil((entry.timeout ?? 60) * SECOND),
});

// These messages quote no value: any of them may hold a key.
function readAddress(name: string, { type, command, args, env, cwd, url, headers }: Entry): Address {
  const wrong = (problem: string) => new SetupError(`The MCP server "${name}" in samovar.yaml ${problem}`);
  if (command && url) throw wrong("has both a command and a url. Keep one of them.");
  if (command) {
    if (headers) throw wrong("has headers, which only go with a url. Pass a key to a command in env.");
    return { command, args: args ?? [], env: env ?? {}, cwd };
  }
  if (!url) throw wrong("has no address. Give it a command or a url.");
  if (fold(type ?? "") === "sse") throw wrong("has the type sse, which is not supported. Use its streamable HTTP url.");
  if (args?.length || Object.keys(env ?? {}).length > 0 || cwd) {
    throw wrong("has args, env or cwd, which only go with a command. Pass a key to a url in headers.");
  }
  if (!isWebAddress(url)) throw wrong("has a url that is not http or https. Correct it.");
  const { username, password } = new URL(url);
  if (username || password) throw wrong("has a login in its url. Move it to an Authorization header.");
  try {
    for (const [header, value] of Object.entries(headers ?? {})) {
      validateHeaderName(header);
      validateHeaderValue(header, value);
    }
  } catch {
    throw wrong("has a header with a character that HTTP does not allow. Copy it again.");
  }
  return { url, headers: headers ?? {} };
}
