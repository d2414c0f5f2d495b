import type { Services } from "../agents/services.ts";
import { channelOf } from "../core/ids.ts";
import type { Origin } from "../core/origin.ts";
import { findPerson, notePerson } from "../people/directory.ts";
import { kindCard } from "../people/groups.ts";
import { noteSeen } from "../people/membership.ts";
import type { Workflow } from "../runs/port.ts";
import type { Db } from "../store/db.ts";
import { FETCH } from "../workflows/distil/past.ts";
import { laneOf } from "./lane.ts";

/** In the lane, so that the question that enabled the group is answered first. */
export const startWelcome = ({ runs }: Services, tx: Db, origin: Origin): Promise<void> =>
  runs.start("welcome", null, {
    id: `welcome ${origin.event}`,
    origin: { ...origin, post: undefined },
    lane: laneOf(origin),
    tx,
  });

export const welcome =
  ({ db, channels, outbox, voices }: Services): Workflow<null> =>
  (run) =>
    run.step("welcome", async () => {
      const { origin } = run;
      const channel = channels.get(channelOf(origin.chat));
      const deaf = (await channel?.isDeafIn?.(origin.chat).catch(() => false)) ?? false;
      const guest = await channel?.guestIn?.(origin.chat).catch(() => undefined);
      const { chat, words } = await voices.scene(db, origin);
      await db.atomically(async (tx) => {
        if (guest) {
          await notePerson(tx, guest, await findPerson(tx, guest.id));
          await noteSeen(tx, guest.id, chat.id);
        }
        const buttons = channel?.historyOf && [[{ label: words.distil.fetch, action: FETCH, value: null }]];
        await outbox.post(
          tx,
          { ...origin, key: run.id },
          { ...words.groups.welcome(deaf, channel?.hidesDeletions ?? false), buttons },
        );
        if (chat.kind === "guest" && !chat.exposed)
          await outbox.post(tx, { ...origin, key: `kind ${run.id}` }, kindCard(words));
      });
    });
