import type { Clock } from "../core/clock.ts";
import type { Desk } from "../people/call.ts";
import type { Voices } from "../people/voices.ts";
import type { Db } from "../store/db.ts";
import type { Outbox } from "./outbox.ts";

export interface DeskDeps {
  outbox: Outbox;
  voices: Voices;
  clock: Clock;
}

/** Whatever is said from this desk is filed under `event`. */
export const deskAt = ({ outbox, voices, clock }: DeskDeps, tx: Db, event: string): Desk => ({
  tx,
  now: clock.now(),
  tell: async (key, to, say) =>
    outbox.post(tx, { ...to, key, event }, say((await voices.in(tx, to.chat, to.person)).words)),
  retell: async (key, chat, say, person) => outbox.revise(tx, key, say((await voices.in(tx, chat, person)).words)),
});
