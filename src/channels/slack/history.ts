import { type Client, pages } from "./client.ts";
import { messagesIn, type SlackMessage, timeOf } from "./payloads.ts";

/** Makes one call to Slack, and decides what to do about a refusal. */
export type Attempt = <Answer>(call: () => Promise<Answer>) => Promise<Answer>;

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

/** Everything said in a conversation from `since` on, threads included, and some of the main line before that. */
export async function recentIn(
  client: Client,
  attempt: Attempt,
  { channel, since }: { channel: string; since: number },
): Promise<SlackMessage[]> {
  const mainLine: SlackMessage[] = [];
  const fetchPage = (cursor?: string) => attempt(() => client.conversations.history({ channel, cursor, limit: PAGE }));
  for await (const page of pages(fetchPage)) {
    mainLine.push(...messagesIn(page));
    if (mainLine.filter(({ ts }) => timeOf(ts) < since).length >= LOOK_BEHIND) break;
  }
  const threads: SlackMessage[][] = [];
  for (const { ts, latest_reply } of mainLine) {
    if (latest_reply && timeOf(latest_reply) >= since) {
      threads.push(await threadIn(client, attempt, { channel, ts, since }));
    }
  }
  return oldestFirst([...mainLine, ...threads.flat()]);
}
