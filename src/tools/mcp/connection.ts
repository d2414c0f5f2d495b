import { unlessAborted } from "../../core/abort.ts";
import { backoff, type Clock, MINUTE, SECOND, within } from "../../core/clock.ts";
import { messageOf } from "../../core/errors.ts";
import type { Log } from "../../core/log.ts";
import type { Redact } from "../../core/redact.ts";
import { clip } from "../../core/text.ts";
import { type Tool, ToolError } from "../tool.ts";
import type { Link } from "./link.ts";
import type { Server } from "./settings.ts";
import { type Caller, toolsOf } from "./tools.ts";

/** A server that is started on first use, checked before each use, and started again when it is lost. */
export interface Connection {
  server: Server;
  /** Undefined if it is down, or has been starting for longer than `patienceMs`. */
  tools(patienceMs?: number): Promise<Tool[] | undefined>;
  /** What it offered when it was last up. */
  remembered(): Tool[];
  close(): Promise<void>;
}

/** Long enough for `npx` to fetch a package. */
const START_MS = MINUTE;

export function connection(server: Server, clock: Clock, log: Log, redact: Redact): Connection {
  let link: Link | undefined;
  let check: { since: number; done: Promise<Link | undefined> } | undefined;
  let outage: { failures: number; retryAt: number; cause: string } | undefined;
  let known: { listed: unknown; tools: Tool[] } | undefined;
  let calls = 0;
  let closed = false;
  let closing: Promise<unknown> = Promise.resolve();

  function drop(): void {
    closing = Promise.allSettled([closing, link?.close()]).then(() => {});
    link = undefined;
  }

  async function establish(): Promise<Link | undefined> {
    const { linkTo, causeOf, problemWith } = await import("./link.ts");
    // A server that is busy with a call may miss a ping, and must not be ended for it.
    if (link && calls === 0 && !(await link.alive())) drop();
    if (closed || (outage && clock.now() < outage.retryAt)) return undefined;
    const fresh = !link;
    const current = link ?? linkTo(server, clock);
    link = current;
    try {
      const listing = fresh ? current.open().then(current.tools) : current.tools();
      const listed = await within(clock, START_MS, listing);
      if (!listed) throw new Error(`No answer within ${START_MS / SECOND} s`);
      if (listed !== known?.listed) known = { listed, tools: toolsOf(server, listed, { call, problemWith, log }) };
      outage = undefined;
      return current;
    } catch (error) {
      const failures = (outage?.failures ?? 0) + 1;
      outage = { failures, retryAt: clock.now() + backoff(failures, 5 * SECOND, 5 * MINUTE), cause: causeOf(error) };
      const details = { error: clip(redact(messageOf(error)), 300), stderr: redact(current.stderr()).slice(-500) };
      if (!closed) log.warn({ cause: outage.cause, ...details }, "An MCP server is down");
      drop();
      return undefined;
    }
  }

  function checked(): NonNullable<typeof check> {
    check ??= {
      since: clock.now(),
      done: establish().finally(() => {
        check = undefined;
      }),
    };
    return check;
  }

  const call: Caller = async (tool, input, signal) => {
    const current = await unlessAborted(checked().done, signal).catch(() => undefined);
    if (!current) {
      const cause = outage ? ` (${outage.cause})` : "";
      throw new ToolError(`The MCP server ${server.name} is down${cause}, so the call was not sent.`);
    }
    calls++;
    try {
      return await current.call(tool, input, signal);
    } catch (error) {
      signal.throwIfAborted();
      const { causeOf } = await import("./link.ts");
      throw new Error(`The MCP server ${server.name} did not answer the call (${causeOf(error)}).`);
    } finally {
      calls--;
    }
  };

  return {
    server,
    async tools(patienceMs) {
      const { since, done } = checked();
      const up = await (patienceMs === undefined ? done : within(clock, since + patienceMs - clock.now(), done));
      return up && known?.tools;
    },
    remembered: () => known?.tools ?? [],
    async close() {
      closed = true;
      drop();
      await closing;
    },
  };
}
