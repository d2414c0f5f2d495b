import http, { type IncomingMessage } from "node:http";
import https from "node:https";
import { isIP, type LookupFunction } from "node:net";
import { promisify } from "node:util";
import { brotliDecompress, gunzip, inflate } from "node:zlib";
import { MIB, readUpTo } from "../../core/bytes.ts";
import { SECOND } from "../../core/clock.ts";
import { codeOf } from "../../core/errors.ts";
import { ToolError } from "../tool.ts";

const UNPACKERS = new Map([
  ["gzip", promisify(gunzip)],
  ["x-gzip", promisify(gunzip)],
  ["deflate", promisify(inflate)],
  ["br", promisify(brotliDecompress)],
]);

interface Get {
  signal: AbortSignal;
  headers: Record<string, string>;
  /** Connects to these, whatever the host's name resolves to by now. */
  addresses?: string[];
}

/** One request on a connection of its own. It follows no redirect. The caller reads or destroys the response. */
export function get(url: URL, { signal, headers, addresses }: Get): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => {
    const options = {
      agent: false,
      signal,
      lookup: addresses && pinnedTo(addresses),
      headers: { "user-agent": "Mozilla/5.0 (compatible; Samovar)", "accept-encoding": "gzip, br", ...headers },
    };
    (url.protocol === "https:" ? https : http).get(url, options, resolve).on("error", reject);
  });
}

const pinnedTo =
  (addresses: string[]): LookupFunction =>
  (_host, { all }, answer) => {
    const found = addresses.map((address) => ({ address, family: isIP(address) }));
    // Answered at once, a connection that fails at once would do so before anything listens for its error.
    setImmediate(() => answer(null, all ? found : (found[0]?.address ?? ""), found[0]?.family));
  };

/** The limit holds both as sent and as unpacked. */
export async function bodyOf(response: IncomingMessage, megabytes: number): Promise<Buffer> {
  const most = megabytes * MIB;
  const tooBig = new ToolError(`The answer is larger than ${megabytes} MB.`);
  const sent = await readUpTo(most, response, tooBig);
  const unpack = UNPACKERS.get(response.headers["content-encoding"]?.toLowerCase() ?? "");
  if (!unpack || sent.length === 0) return sent;
  return unpack(sent, { maxOutputLength: most }).catch((error) => {
    throw codeOf(error) === "ERR_BUFFER_TOO_LARGE" ? tooBig : new ToolError("The answer's compression is damaged.");
  });
}

/**
 * Gives requests a deadline, and words their network errors. An error is not labelled as outside content, so it never
 * quotes what a server sent.
 */
export async function inTime<T>(ms: number, stop: AbortSignal, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const deadline = AbortSignal.timeout(ms);
  try {
    return await work(AbortSignal.any([stop, deadline]));
  } catch (error) {
    stop.throwIfAborted();
    if (error instanceof ToolError) throw error;
    if (deadline.aborted) throw new ToolError(`No whole answer came within ${ms / SECOND} s.`);
    const code = codeOf(error);
    throw code ? new ToolError(`The connection failed (${code}).`) : error;
  }
}
