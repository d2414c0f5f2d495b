import { Refusal } from "../../core/channel.ts";
import type { Clock } from "../../core/clock.ts";
import { type Client, pages, refuse } from "./client.ts";
import { messagesIn, type SlackMessage, timeOf } from "./payloads.ts";

/** Makes one call to Slack, and decides what to do about a refusal. */
type Attempt = <Answer>(call: () => Promise<Answer>) => Promise<Answer>;

/** Waits out rate limits for as long as Slack asks. */
export const patiently =
  (clock: Clock, signal: AbortSignal): Attempt =>
  async (call) => {
    for (;;) {
      signal.throwIfAborted();
      try {
        return await call().catch(refuse);
      } catch (error) {
        if (!(error instanceof Refusal) || error.reason.because !== "rateLimited") throw error;
        await clock.sleep(error.reason.waitMs, signal);
      }
    }
  };

const PAGE = 200;
/** Slack cannot list threads by activity, so this many earlier messages are checked for new replies. */
const LOOK_BEHIND = 200;

/** Without repeats: a root leads every page of its thread, and a broadcast reply is on the main line too. */
const oldestFirst = (messages: SlackMessage[]): SlackMessage[] =>
  [...new Map(messages.map((message) => [message.ts, message])).values()].sort((a, b) => Number(a.ts) - Number(b.ts));

/** A thread's root and its replies, or only those from `since` on. */
export async function threadIn(
  client: Client,
  attempt: Attempt,
  thread: { channel: string; ts: string; since?: number },
): Promise<SlackMessage[]> {
  const { channel, ts, since } = thread;
  const oldest = since === undefined ? undefined : (since / 1000).toFixed(6);
  const messages: SlackMessage[] = [];
  const fetchPage = (cursor?: string) =>
    attempt(() => client.conversations.replies({ channel, ts, oldest, cursor, limit: PAGE }));
  for await (const page of pages(fetchPage)) messages.push(...messagesIn(page));
  return oldestFirst(messages);
}

type Stretch = { channel: string; since: number };

/** Pages of the main line, newest first, each with its threads' replies from `since` on. They reach back past `since`. */
export async function* pagesIn(
  client: Client,
  attempt: Attempt,
  { channel, since }: Stretch,
): AsyncGenerator<SlackMessage[]> {
  const fetchPage = (cursor?: string) => attempt(() => client.conversations.history({ channel, cursor, limit: PAGE }));
  let earlier = 0;
  for await (const page of pages(fetchPage)) {
    const mainLine = messagesIn(page);
    const threads: SlackMessage[][] = [];
    for (const { ts, latest_reply } of mainLine) {
      if (latest_reply && timeOf(latest_reply) >= since) {
        threads.push(await threadIn(client, attempt, { channel, ts, since }));
      }
    }
    yield oldestFirst([...mainLine, ...threads.flat()]);
    earlier += mainLine.filter(({ ts }) => timeOf(ts) < since).length;
    if (earlier >= LOOK_BEHIND) return;
  }
}

/** Everything said in a conversation from `since` on, threads included, and some of the main line before that. */
export async function recentIn(client: Client, attempt: Attempt, stretch: Stretch): Promise<SlackMessage[]> {
  const all: SlackMessage[][] = [];
  for await (const page of pagesIn(client, attempt, stretch)) all.push(page);
  return oldestFirst(all.flat());
}
