import { clip, glimpse } from "../../core/text.ts";
import { ToolError } from "../tool.ts";
import { checkedAddresses, type Lookup, systemLookup } from "./address.ts";
import { type Download, formatOf, readContent } from "./content.ts";
import { bodyOf, get, inTime } from "./http.ts";
import type { WebSettings } from "./settings.ts";

export interface Page {
  /** Where the redirects ended. */
  url: string;
  /** Empty if it has none. */
  title: string;
  text: string;
}

const MOST_REDIRECTS = 5;
const REDIRECTS = [301, 302, 303, 307, 308];
const MOST_CHARACTERS = 500_000;
const ACCEPT = "text/html, application/xhtml+xml, text/*;q=0.9, application/json;q=0.9, */*;q=0.5";

/** A page's readable text, all of it outside content. A page that cannot be had is a `ToolError` that says why. */
export async function fetchPage(
  url: string,
  settings: WebSettings,
  { signal, lookup = systemLookup }: { signal: AbortSignal; lookup?: Lookup },
): Promise<Page> {
  const found = await inTime(settings.timeoutMs, signal, (limited) => follow(url, settings, lookup, limited));
  const { title, text } = await readContent(found, MOST_CHARACTERS);
  const whole = text.replaceAll("\r\n", "\n").trim();
  if (!whole) throw new ToolError("The page has no readable text. It may be a scan, or need JavaScript.");
  return {
    url: found.url,
    title: glimpse(title, 200),
    text: whole.length > MOST_CHARACTERS ? `${clip(whole, MOST_CHARACTERS)}\n[The rest is cut off.]` : whole,
  };
}

async function follow(first: string, settings: WebSettings, lookup: Lookup, signal: AbortSignal): Promise<Download> {
  let url = webUrl(first);
  for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
    const addresses = await checkedAddresses(url, settings.allowHosts, lookup, signal);
    const response = await get(url, { signal, addresses, headers: { accept: ACCEPT } });
    try {
      const { statusCode: status = 0, headers } = response;
      if (REDIRECTS.includes(status) && headers.location) {
        // Node reads headers as Latin-1, and servers put UTF-8 in this one.
        url = webUrl(Buffer.from(headers.location, "latin1").toString(), url);
        continue;
      }
      if (status < 200 || status > 299) throw new ToolError(`The site answered with HTTP status ${status}.`);
      const type = headers["content-type"] ?? "";
      const format = formatOf(type);
      const bytes = await bodyOf(response, format === "html" || format === "text" ? 5 : 20);
      return { url: url.href, type, bytes };
    } finally {
      response.destroy();
    }
  }
  throw new ToolError(`The page redirects more than ${MOST_REDIRECTS} times.`);
}

function webUrl(typed: string, from?: URL): URL {
  const subject = from ? "The page redirects to an address that" : "The address";
  const url = URL.canParse(typed, from?.href) ? new URL(typed, from) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) throw new ToolError(`${subject} is not a whole http or https URL.`);
  if (url.username || url.password) throw new ToolError(`${subject} holds a login, which is never sent.`);
  return url;
}
