import type { ReceiverEvent } from "@slack/bolt";
import type { Host } from "../../core/channel.ts";
import type { Clock } from "../../core/clock.ts";
import { readEvent } from "./events.ts";
import type { Gap } from "./gap.ts";
import { type Reading, readClick, readCommand } from "./interactions.ts";
import { conversationOf, type Payload, payload } from "./payloads.ts";
import type { Reader } from "./text.ts";

/** Stands where Bolt's `App` would, which acknowledges an event before anything has stored it. */
export interface Inbox {
  /** Stores, then acknowledges. If it rejects, Slack has been told nothing and delivers again. */
  processEvent(event: ReceiverEvent): Promise<void>;
  /** Resolves once nothing is being stored. */
  drained(): Promise<unknown>;
}

export function inbox(host: Host, gap: Gap, reader: () => Promise<Reader>, clock: Clock): Inbox {
  const lastInLine = new Map<string, Promise<unknown>>();

  async function read(body: Payload): Promise<Reading> {
    if (body.type === "command") return readCommand(body, clock.now(), await reader());
    if (body.type === "block_actions") return readClick(body, await reader());
    return { events: await readEvent(body.event, body.is_ext_shared_channel, await reader()) };
  }

  async function store({ events, answer }: Reading): Promise<string | undefined> {
    if (events.length > 0) await host.accept(events);
    return answer;
  }

  /** Reading starts at once, so that slow look-ups do not add up. Only storing waits its turn. */
  function take(body: Payload): Promise<string | undefined> {
    const conversation = conversationOf(body);
    const reading = read(body);
    const stored = Promise.allSettled([lastInLine.get(conversation), reading]).then(() => reading.then(store));
    const settled = stored.catch(gap.suspect).then(() => {
      if (lastInLine.get(conversation) === settled) lastInLine.delete(conversation);
    });
    lastInLine.set(conversation, settled);
    return stored;
  }

  return {
    async processEvent({ body, ack }) {
      const known = payload.safeParse(body).data;
      const answer = known && (await take(known));
      await ack(answer && { response_type: "ephemeral", text: answer });
    },
    drained: () => Promise.all(lastInLine.values()),
  };
}
