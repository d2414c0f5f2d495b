import type { Update } from "grammy/types";
import { SECOND } from "../../core/clock.ts";
import { type Account, forGrammy, newClient } from "./client.ts";
import { UPDATE_KINDS } from "./events.ts";
import { persist, type Shift } from "./retry.ts";

const POLL_SECONDS = 25;
const IDLE_PAUSE_MS = 200;

/**
 * Long-polls until the signal aborts. A poll's offset confirms the batch before it, so each batch is stored first:
 * grammY's own loops confirm updates whose handlers failed or are still running.
 */
export async function poll(account: Account, store: (updates: Update[]) => Promise<void>, shift: Shift): Promise<void> {
  const { clock, signal } = shift;
  const api = newClient(account, POLL_SECONDS + 10);
  let offset: number | undefined;

  async function takeBatch(): Promise<void> {
    const began = clock.now();
    const request = { offset, timeout: POLL_SECONDS, allowed_updates: UPDATE_KINDS };
    const updates = await api.getUpdates(request, forGrammy(signal));
    // Ids start over after a quiet week. An offset that was kept after use would then confirm updates unseen.
    offset = undefined;
    await store(updates);
    const last = updates.findLast((update) => Number.isSafeInteger(update?.update_id));
    if (last) offset = last.update_id + 1;
    else if (clock.now() - began < SECOND) await clock.sleep(IDLE_PAUSE_MS, signal);
  }

  while (!signal.aborted) await persist(shift, takeBatch);
}
