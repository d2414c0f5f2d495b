import { unescape as decode } from "node:querystring";
import { z } from "zod";
import { SECOND } from "../../core/clock.ts";
import { SetupError } from "../../core/errors.ts";
import { isWebAddress } from "../../core/text.ts";
import { quotable } from "../../core/yaml.ts";

const searchEntry = z.strictObject({
  searxng: z.string().trim().optional(),
  braveKey: z.string().trim().optional(),
  braveUrl: z.string().trim().optional(),
});

/** The value of `web` in samovar.yaml. */
export const webFile = z
  .strictObject({
    allowHosts: z.array(z.string()).nullish(),
    timeout: quotable(z.number().positive().max(300)).nullish(),
    search: searchEntry.nullish(),
  })
  .nullish();

export type Search = { engine: "searxng"; url: string } | { engine: "brave"; url: string; key: string };

export interface WebSettings {
  /** Hosts that may have a private address: `host` for any port, or `host:port`. */
  allowHosts: string[];
  /** For one download, redirects included. */
  timeoutMs: number;
  search?: Search;
  /** For redaction. */
  secrets: string[];
}

const BRAVE = "https://api.search.brave.com";

export function readWebSettings(file: z.infer<typeof webFile>): WebSettings {
  const search = file?.search ? readSearch(file.search) : undefined;
  const password = search && new URL(search.url).password;
  const secrets = [search?.engine === "brave" && search.key, password && decode(password)];
  return {
    allowHosts: (file?.allowHosts ?? []).map(readHost),
    timeoutMs: Math.ceil((file?.timeout ?? 20) * SECOND),
    search,
    secrets: secrets.flatMap((secret) => secret || []),
  };
}

function readHost(typed: string, index: number): string {
  const [, host, port] = /^(\[[^\]]+\]|[^\s:/@*?#\\]+?)\.?(?::(\d+))?$/.exec(typed.trim()) ?? [];
  if (!host || !URL.canParse(`http://${host}:${port ?? 80}`)) {
    throw new SetupError(
      `Entry ${index + 1} of web.allowHosts in samovar.yaml is not a host. Write it like wiki.internal, 10.0.0.5:8080 or "[fd00::5]".`,
    );
  }
  return new URL(`http://${host}`).hostname + (port ? `:${Number(port)}` : "");
}

function readSearch({ searxng, braveKey, braveUrl }: z.infer<typeof searchEntry>): Search {
  if (searxng && (braveKey || braveUrl)) {
    throw new SetupError("web.search in samovar.yaml names both SearXNG and Brave. Keep one of them.");
  }
  if (searxng) return { engine: "searxng", url: endpoint(searxng, "searxng", "/search") };
  if (!braveKey) throw new SetupError("web.search in samovar.yaml names no service. Give it searxng or braveKey.");
  if (/[^!-~]/.test(braveKey)) {
    throw new SetupError("web.search.braveKey in samovar.yaml holds a character that no key has. Copy the key again.");
  }
  return { engine: "brave", key: braveKey, url: endpoint(braveUrl || BRAVE, "braveUrl", "/res/v1/web/search") };
}

/** People paste either the service's root or the whole endpoint. */
function endpoint(typed: string, key: string, path: string): string {
  if (!isWebAddress(typed)) {
    // Not quoted: it may hold a password.
    throw new SetupError(`web.search.${key} in samovar.yaml is not an http or https URL. Correct it.`);
  }
  const url = new URL(typed);
  const root = url.pathname.replace(/\/+$/, "");
  url.pathname = root.endsWith(path) ? root : root + path;
  return url.href;
}
