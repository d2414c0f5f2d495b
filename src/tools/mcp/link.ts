import {
  Client,
  type Tool as Listed,
  ProtocolError,
  SdkError,
  SdkHttpError,
  StreamableHTTPClientTransport,
} from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { CfWorkerJsonSchemaValidator } from "@modelcontextprotocol/client/validators/cf-worker";
import { boundedFetch } from "../../core/bounded-fetch.ts";
import { type Clock, MINUTE, SECOND, within } from "../../core/clock.ts";
import { about } from "../../core/package.ts";
import type { Result } from "../tool.ts";
import { resultOf } from "./result.ts";
import type { Server } from "./settings.ts";

/** One process or HTTP session. Once it is lost, a new link takes its place. */
export interface Link {
  open(): Promise<void>;
  /** Whether the server still answers. */
  alive(): Promise<boolean>;
  /** Asks the server only if it has said that its list changed. */
  tools(): Promise<Listed[]>;
  /** Throws only when no answer came. */
  call(tool: Listed, input: Record<string, unknown>, signal: AbortSignal): Promise<Result>;
  /** The end of what the process wrote to stderr. It may hold secrets. */
  stderr(): string;
  close(): Promise<void>;
}

const PING_MS = 5 * SECOND;

export function linkTo({ address, timeoutMs }: Server, clock: Clock): Link {
  const { version } = about();
  const client = new Client({ name: "samovar", version }, { jsonSchemaValidator: new CfWorkerJsonSchemaValidator() });
  const transport =
    "url" in address
      ? new StreamableHTTPClientTransport(new URL(address.url), {
          requestInit: { headers: address.headers },
          fetch: boundedFetch,
        })
      : // Of our own environment, the SDK passes on only PATH, HOME and a few like them.
        new StdioClientTransport({ ...address, stderr: "pipe" });
  let stderr = "";
  let listed: Listed[] = [];
  let stale = true;
  if (transport instanceof StdioClientTransport) {
    transport.stderr?.on("data", (chunk) => {
      stderr = (stderr + chunk).slice(-16_000);
    });
  }
  client.setNotificationHandler("notifications/tools/list_changed", () => {
    stale = true;
  });

  return {
    open: () => client.connect(transport),
    async alive() {
      // A server that refuses the ping has answered it.
      const answered = client.ping().then(
        () => true,
        (error) => error instanceof ProtocolError,
      );
      return (await within(clock, PING_MS, answered)) ?? false;
    },
    async tools() {
      if (!stale || !client.getServerCapabilities()?.tools) return listed;
      stale = false;
      listed = (await client.listTools(undefined, { cacheMode: "bypass" })).tools;
      return listed;
    },
    async call(tool, input, signal) {
      // Held to its output schema, a call that took effect could be reported as one that failed.
      const toolDefinition = { ...tool, outputSchema: undefined };
      // `signal` carries the real timeout.
      const options = { signal, toolDefinition, timeout: timeoutMs + MINUTE };
      try {
        return resultOf(await client.callTool({ name: tool.name, arguments: input }, options));
      } catch (error) {
        if (!(error instanceof ProtocolError)) throw error;
        return { text: error.message, failed: true, outside: true };
      }
    },
    stderr: () => stderr,
    async close() {
      if (transport instanceof StreamableHTTPClientTransport) {
        await within(clock, SECOND, transport.terminateSession()).catch(() => {});
      }
      await client.close();
    },
  };
}

/** A few words on an error that quote neither the server nor its settings. */
export function causeOf(error: unknown): string {
  if (error instanceof SdkHttpError) return `HTTP status ${error.status}`;
  if (error instanceof SdkError) return error.code.toLowerCase().replaceAll("_", " ");
  if (error instanceof Error && "code" in error) return `error ${error.code}`;
  return error instanceof Error && error.cause ? causeOf(error.cause) : "no valid answer";
}

/** What is wrong with `input` by a tool's JSON Schema, if anything. */
export function problemWith(schema: Record<string, unknown>, input: unknown): string | undefined {
  // Left to itself, the validator refuses the oldest dialect, which servers still name.
  const draft = String(schema.$schema).includes("draft-04") ? "4" : undefined;
  try {
    return new CfWorkerJsonSchemaValidator({ draft }).getValidator(structuredClone(schema))(input).errorMessage;
  } catch {
    return "The tool's own schema is broken, so no arguments can be checked against it.";
  }
}
