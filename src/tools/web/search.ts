import { z } from "zod";
import { SECOND } from "../../core/clock.ts";
import { clip, glimpse } from "../../core/text.ts";
import { type Tool, ToolError, tool } from "../tool.ts";
import { bodyOf, get, inTime } from "./http.ts";
import type { Search } from "./settings.ts";

const MOST_HITS = 8;
/** Brave takes no more. */
const LONGEST_QUERY = 400;

const hitEntry = z.object({
  url: z.string().regex(/^https?:\/\/\S{1,1000}$/i),
  title: z.string().nullish(),
  content: z.string().nullish(),
  description: z.string().nullish(),
});
const searxngAnswer = z.object({ results: z.array(z.unknown()), unresponsive_engines: z.array(z.unknown()).nullish() });
const braveAnswer = z.object({
  type: z.literal("search").optional(),
  web: z.object({ results: z.array(z.unknown()) }).nullish(),
});

interface Hit {
  url: string;
  title: string;
  snippet: string;
}

export const webSearch = (search: Search, timeoutMs: number): Tool =>
  tool({
    name: "web_search",
    description: "Search the web.",
    input: z.object({ query: z.string() }),
    timeoutMs: timeoutMs + 5 * SECOND,
    nature: () => ({ risk: "read", reach: "outside", idempotent: true, reversible: false, trusted: true }),
    async run({ query }, use) {
      if (!query.trim() || query.length > LONGEST_QUERY) {
        throw new ToolError(`A query has 1 to ${LONGEST_QUERY} characters.`);
      }
      const found = await inTime(timeoutMs, use.signal, (signal) =>
        search.engine === "brave" ? brave(search, query, signal) : searxng(search, query, signal),
      );
      const hits = found.filter(({ url }, index) => found.findIndex((hit) => hit.url === url) === index);
      const best = hits.slice(0, MOST_HITS);
      const entries = best.map(({ url, title, snippet }) =>
        `${glimpse(title, 120)}\n${url}\n${glimpse(snippet, 300)}`.trim(),
      );
      return { text: entries.join("\n\n") || "No results.", links: best.map(({ url }) => url), outside: true };
    },
  });

/** One odd entry does not spoil the rest. */
const hitsOf = (results: unknown[]): Hit[] =>
  results
    .flatMap((result) => hitEntry.safeParse(result).data ?? [])
    .map(({ url, title, content, description }) => ({
      url,
      title: title ?? "",
      snippet: content ?? description ?? "",
    }));

async function searxng({ url }: Search, q: string, signal: AbortSignal): Promise<Hit[]> {
  const hints = { 403: "Add json to search.formats in its settings.yml." };
  const answer = await ask({ url, query: { q, format: "json" }, hints }, searxngAnswer, signal);
  if (answer.results.length === 0 && answer.unresponsive_engines?.length) {
    throw new ToolError("SearXNG found nothing, but some of its engines did not answer.");
  }
  return hitsOf(answer.results);
}

async function brave({ url, key }: { url: string; key: string }, q: string, signal: AbortSignal): Promise<Hit[]> {
  const query = { q, count: String(MOST_HITS), text_decorations: "false" };
  const checkKey = "Check web.search.braveKey.";
  const hints = { 401: checkKey, 403: checkKey, 422: `Use at most 50 words. ${checkKey}` };
  const answer = await ask({ url, query, hints, headers: { "x-subscription-token": key } }, braveAnswer, signal);
  // Brave's snippets are HTML, entities and all.
  const { plainText } = await import("../../core/html.ts");
  return hitsOf(answer.web?.results ?? []).map((hit) => ({ ...hit, snippet: plainText(clip(hit.snippet, 2000)) }));
}

interface Question {
  url: string;
  query: Record<string, string>;
  headers?: Record<string, string>;
  /** The remedy for an HTTP status. */
  hints: Record<number, string>;
}

/** Follows no redirect: SearXNG answers a query such as `!!site words` with one, which would carry the words there. */
async function ask<T>({ url, query, headers, hints }: Question, shape: z.ZodType<T>, signal: AbortSignal): Promise<T> {
  const target = new URL(url);
  for (const [name, value] of Object.entries(query)) target.searchParams.set(name, value);
  const response = await get(target, { signal, headers: { accept: "application/json", ...headers } });
  const status = response.statusCode ?? 0;
  if (status !== 200) {
    response.destroy();
    const hint = status === 429 ? "Its rate limit is reached." : (hints[status] ?? "");
    throw new ToolError(`The search service answered with HTTP status ${status}. ${hint}`.trim());
  }
  const body = await bodyOf(response, 5);
  try {
    return shape.parse(JSON.parse(body.toString()));
  } catch {
    throw new ToolError("The search service's answer holds no search results. Check the address in web.search.");
  }
}
