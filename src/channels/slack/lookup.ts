import { type Clock, MINUTE, SECOND, within } from "../../core/clock.ts";
import { messageOf } from "../../core/errors.ts";
import type { Log } from "../../core/log.ts";

/** Slack wants its acknowledgement within three seconds. An event's look-ups run side by side, so this is their total. */
const PATIENCE = 2 * SECOND;
const LIFETIME = 5 * MINUTE;
const CAPACITY = 5000;

export interface Lookup<Value> {
  /** Never rejects. If Slack fails or is slow, it gives the last known value, or else nothing. */
  get(id: string): Promise<Value | undefined>;
  forget(id: string): void;
}

interface Entry<Value> {
  expires: number;
  value?: Value;
  loading?: Promise<void>;
}

export function lookup<Value>(
  { clock, log }: { clock: Clock; log: Log },
  load: (id: string) => Promise<Value>,
): Lookup<Value> {
  const entries = new Map<string, Entry<Value>>();

  async function refresh(id: string, entry: Entry<Value>): Promise<void> {
    try {
      entry.value = await load(id);
      entry.expires = clock.now() + LIFETIME;
    } catch (error) {
      log.warn({ id, error: messageOf(error) }, "A Slack look-up failed");
    }
    entry.loading = undefined;
  }

  function entryFor(id: string): Entry<Value> {
    const entry = entries.get(id) ?? { expires: 0 };
    entries.delete(id);
    entries.set(id, entry);
    const [leastUsed = id] = entries.keys();
    if (entries.size > CAPACITY) entries.delete(leastUsed);
    return entry;
  }

  return {
    async get(id) {
      const entry = entryFor(id);
      if (entry.expires > clock.now()) return entry.value;
      entry.loading ??= refresh(id, entry);
      await within(clock, PATIENCE, entry.loading);
      return entry.value;
    },
    forget: (id) => void entries.delete(id),
  };
}
