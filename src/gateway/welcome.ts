import type { Services } from "../agents/services.ts";
import { channelOf } from "../core/ids.ts";
import type { Origin } from "../core/origin.ts";
import { kindCard } from "../people/groups.ts";
import type { Workflow } from "../runs/port.ts";
import type { Db } from "../store/db.ts";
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
      const { chat, words } = await voices.scene(db, origin);
      await db.atomically(async (tx) => {
        await outbox.post(tx, { ...origin, key: run.id }, words.groups.welcome(deaf, channel?.hidesDeletions ?? false));
        if (chat.kind === "guest" && !chat.exposed)
          await outbox.post(tx, { ...origin, key: `kind ${run.id}` }, kindCard(words));
      });
    });
