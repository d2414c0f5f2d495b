import { lookup as resolve } from "node:dns/promises";
import { isIP } from "node:net";
import { unlessAborted } from "../../core/abort.ts";
import { ToolError } from "../tool.ts";

/** Every IP address of a host name. */
export type Lookup = (host: string) => Promise<string[]>;

export const systemLookup: Lookup = async (host) => (await resolve(host, { all: true })).map(({ address }) => address);

/** Whether an IP address belongs to the open internet. Every range that is set aside for anything is not. */
export async function isPublic(address: string): Promise<boolean> {
  const { default: ipaddr } = await import("ipaddr.js");
  if (!isIP(address) || !ipaddr.isValid(address)) return false;
  const parsed = ipaddr.parse(address);
  // The library calls unassigned IPv6 space unicast too, and some systems route parts of it to IPv4 hosts.
  return parsed.range() === "unicast" && (parsed.kind() === "ipv4" || parsed.match(ipaddr.parseCIDR("2000::/3")));
}

/** The addresses that a request for `url` may connect to. It must use these, since a second look-up could differ. */
export async function checkedAddresses(
  url: URL,
  allowHosts: string[],
  lookup: Lookup,
  signal: AbortSignal,
): Promise<string[]> {
  const literal = url.hostname.replace(/^\[|\]$/g, "");
  const resolved = () => lookup(url.hostname).catch((): string[] => []);
  const addresses = isIP(literal) ? [literal] : await unlessAborted(resolved(), signal);
  if (addresses.length === 0) throw new ToolError("The host name was not found.");

  const host = url.hostname.replace(/\.$/, "");
  const port = url.port || (url.protocol === "https:" ? 443 : 80);
  if (allowHosts.includes(host) || allowHosts.includes(`${host}:${port}`)) return addresses;
  if ((await Promise.all(addresses.map(isPublic))).every(Boolean)) return addresses;
  throw new ToolError("That leads to a private or local address. An owner can list its host in web.allowHosts.");
}
