import type { PostId } from "../core/ids.ts";
import { md } from "../core/markdown/write.ts";
import { answerId } from "../memory/history.ts";
import { recordSources } from "../memory/sources.ts";
import { answerOf } from "../outbox/address.ts";
import { audienceOf } from "../people/audience.ts";
import { type Answer, type Call, holds } from "../people/call.ts";
import type { Workflow } from "../runs/port.ts";
import { deskAt } from "./desk.ts";
import type { Gateway } from "./gateway.ts";
import type { Route } from "./route.ts";

interface Commanded {
  route: Extract<Route, { to: "command" | "unknownCommand" }>;
  thread: string;
  quoted?: PostId;
}

/** A turn that needs no model. */
export const commandTurn =
  (gateway: Gateway): Workflow<Commanded> =>
  async (run, { route, thread, quoted }) => {
    const { db, outbox, voices } = gateway;
    const { origin } = run;
    const command = gateway.commands.find(({ name }) => route.to === "command" && name === route.name);
    const args = route.to === "command" ? route.args.trim() : "";

    await run.step("command", async (step) => {
      const scene = await voices.scene(db, origin);
      const { chat, person, words } = scene;
      const personal = chat.type === "group" && (command?.personal?.(args) ?? false);
      const privately = personal && holds(person, command?.needs) && person.is !== "anonymous";
      const audience = await audienceOf(gateway, privately ? { id: person.id, type: "private", kind: "guest" } : chat);

      async function answer(call: Call): Promise<Answer> {
        if (route.to === "unknownCommand" && route.near) return words.help.didYouMean(route.typed, route.near);
        if (!command) return words.help.unknown(route.to === "command" ? route.name : route.typed);
        if (command.needs && !holds(person, command.needs)) return md`${words.turn.needs[command.needs]}`;
        return personal && !privately ? words.turn.anonymous : command.run(call, args);
      }

      await db.atomically(async (tx) => {
        // The answer commits with the command's writes, so if it is there, a kill came after both.
        if (await outbox.hasSaid(tx, run.id)) return;
        const { sources = [], ...reply } = await answer({
          ...deskAt(gateway, tx, origin.event),
          ...scene,
          origin,
          thread,
          quoted,
          audience,
        });
        step.trace({ input: route, reason: "a command needs no model", sources });
        await recordSources(tx, answerId(origin.event), sources);
        if (privately) await outbox.post(tx, { key: `private ${run.id}`, event: origin.event, chat: person.id }, reply);
        await outbox.post(tx, answerOf(run), privately ? words.turn.answeredPrivately : reply);
      });
    });
    await command?.after?.(run);
  };
