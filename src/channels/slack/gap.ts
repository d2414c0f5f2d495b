import { type Host, Refusal } from "../../core/channel.ts";
import { type Clock, DAY, MINUTE, SECOND } from "../../core/clock.ts";
import { messageOf } from "../../core/errors.ts";
import type { ChatId } from "../../core/ids.ts";
import { chunked } from "../../core/lists.ts";
import type { Log } from "../../core/log.ts";
import type { Client } from "./client.ts";
import { patiently, recentIn } from "./history.ts";
import { readEdit, readMessage } from "./messages.ts";
import { type SlackMessage, timeOf } from "./payloads.ts";
import type { Reader } from "./text.ts";

/** Slack gives up on an event within minutes. This fetches what was said while nothing reached us. */
export interface Gap {
  /** Call before listening. On the very first start it marks the present as the beginning. */
  begin(): Promise<void>;
  /** Call while events can arrive. Fetches the gap, then moves the cursor along until `signal` aborts. Never rejects. */
  follow(signal: AbortSignal): Promise<void>;
  /** Says that an event may have been lost. */
  suspect(): void;
}

const CURSOR = "heard-until";
const BEAT = 30 * SECOND;
/** The cursor trails the present by more than it takes to notice a dead socket, and than clocks differ. */
const MARGIN = MINUTE;
const LONGEST_GAP = 7 * DAY;
const BATCH = 50;

export function gap(
  host: Host,
  client: Client,
  reader: () => Promise<Reader>,
  { clock, log }: { clock: Clock; log: Log },
): Gap {
  let behind = true;
  const timeAt = async (cursor: string): Promise<number> => Number(await host.cursors.get(cursor)) || 0;

  async function fetchChat(chat: ChatId, since: number, reading: Reader, signal: AbortSignal): Promise<void> {
    const attempt = patiently(clock, signal);
    const channel = await attempt(() => reading.directory.channelOf(chat));
    const recent = await recentIn(client, attempt, { channel, since });
    // The bot may have been removed and added again within the gap.
    const notice = recent.findLastIndex(
      ({ subtype, user }) => subtype?.endsWith("_join") && user === reading.self.user,
    );
    const heard = recent.slice(notice + 1);
    const eventsOf = async (message: SlackMessage) => [
      ...(timeOf(message.ts) >= since ? await readMessage(channel, message, reading) : []),
      // The time of an edit is rounded down to the second.
      ...(message.edited && timeOf(message.edited.ts) + SECOND > since
        ? await readEdit(channel, message, message.edited.ts, reading)
        : []),
    ];
    for (const some of chunked(heard, BATCH)) {
      const events = (await Promise.all(some.map(eventsOf))).flat();
      signal.throwIfAborted();
      if (events.length > 0) await host.accept(events);
    }
  }

  /** One chat's trouble does not keep the others from being fetched. */
  async function fetchAll(since: number, signal: AbortSignal): Promise<void> {
    const reading = await reader();
    const failures: unknown[] = [];
    for (const { id: chat, since: enabled } of await host.chats()) {
      await fetchChat(chat, Math.max(since, enabled), reading, signal).catch((error: unknown) => {
        if (error instanceof Refusal)
          log.warn({ chat, error: error.message }, "Slack keeps this chat's history from us");
        else failures.push(error);
      });
    }
    if (failures.length > 0) throw failures[0];
  }

  async function advance(now: number, signal: AbortSignal): Promise<void> {
    const heardUntil = await timeAt(CURSOR);
    signal.throwIfAborted();
    if (behind) {
      behind = false;
      await fetchAll(Math.max(heardUntil, now - LONGEST_GAP), signal);
    }
    if (!behind && now - MARGIN > heardUntil) await host.cursors.set(CURSOR, String(now - MARGIN));
  }

  return {
    async begin() {
      if (!(await timeAt(CURSOR))) await host.cursors.set(CURSOR, String(clock.now()));
    },
    async follow(signal) {
      behind = true;
      while (!signal.aborted) {
        await advance(clock.now(), signal).catch((error: unknown) => {
          behind = true;
          if (!signal.aborted) log.warn({ error: messageOf(error) }, "Could not yet fetch what was missed on Slack");
        });
        const due = clock.now() + BEAT;
        await clock.sleep(BEAT, signal);
        // Waking this late means that the machine was suspended, and heard nothing meanwhile.
        if (clock.now() - due > BEAT) behind = true;
      }
    },
    suspect() {
      behind = true;
    },
  };
}
