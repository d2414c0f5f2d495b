import type { Services } from "../agents/services.ts";
import { messageOf } from "../core/errors.ts";
import type { Click } from "../core/event.ts";
import { channelOf } from "../core/ids.ts";
import { recordSources } from "../memory/sources.ts";
import { pressedButton } from "../outbox/buttons.ts";
import { deskAt } from "../outbox/desk.ts";
import { audienceOf } from "../people/audience.ts";
import { holds } from "../people/call.ts";
import type { Workflow } from "../runs/port.ts";
import { claimClick } from "./events.ts";
import type { Gateway } from "./gateway.ts";

/** Best effort: a click that can no longer be answered has still taken effect. */
export async function acknowledge({ channels, log }: Services, click: Click, notice?: string): Promise<void> {
  await channels
    .get(channelOf(click.chat.id))
    ?.acknowledge(click, notice)
    .catch((error) => log.debug({ chat: click.chat.id, error: messageOf(error) }, "A click could not be acknowledged"));
}

/** The clicker's rights are checked now, and what they decided commits together with the change to the card. */
export const clickTurn =
  (gateway: Gateway): Workflow<Click> =>
  async (run, click) => {
    const { db, outbox, voices } = gateway;
    const { origin } = run;
    const notice = await run.step("press", async (step) => {
      const audience = await audienceOf(gateway, (await voices.scene(db, origin)).chat);
      return db.atomically(
        async (tx) => {
          const scene = await voices.scene(tx, origin);
          const pressed = await pressedButton(tx, scene.chat.id, click.button);
          const action = gateway.actions.find(({ name }) => name === pressed?.button.action);
          if (!pressed || !action) return scene.words.turn.buttonGone;
          step.trace({ input: pressed.button });
          if (action.needs && !holds(scene.person, action.needs)) return scene.words.turn.needs[action.needs];
          // A kill after this commit brings us here again, and some buttons stay on their cards.
          if (!(await claimClick(tx, origin.event))) return undefined;
          const call = {
            ...deskAt(gateway, tx, origin.event),
            ...scene,
            origin,
            thread: click.thread ?? "",
            audience,
            key: pressed.key,
          };
          const { card, notice } = await action.press({ ...call, card: pressed.card }, pressed.button.value);
          if (card) {
            const { sources, undo: _, ...reply } = card;
            await outbox.revise(tx, pressed.key, reply);
            // The card is filed under the event that made it, and must go when anything that it now shows is forgotten.
            if (sources) await recordSources(tx, `${pressed.event}+card ${origin.event}`, sources, call.now);
          }
          return notice;
        },
        { synced: true },
      );
    });
    await run.step("acknowledge", () => acknowledge(gateway, click, notice));
  };
