import type { Services } from "../agents/services.ts";
import type { Attachment } from "../core/event.ts";
import type { PostId } from "../core/ids.ts";
import { md } from "../core/markdown/write.ts";
import type { Reply } from "../core/reply.ts";
import { answerId } from "../memory/history.ts";
import { recordSources } from "../memory/sources.ts";
import { answerOf } from "../outbox/address.ts";
import { deskAt } from "../outbox/desk.ts";
import { audienceOf, privateChatOf } from "../people/audience.ts";
import { type Answer, type Call, type Command, holds } from "../people/call.ts";
import type { Step, Workflow } from "../runs/port.ts";
import type { Gateway } from "./gateway.ts";
import type { Route } from "./route.ts";

interface Commanded {
  route: Extract<Route, { to: "command" | "unknownCommand" }>;
  thread: string;
  quoted?: PostId;
  attachments?: Attachment[];
}

/** A turn that needs no model. */
export const commandTurn =
  (gateway: Gateway): Workflow<Commanded> =>
  async (run, { route, ...where }) => {
    const { db, outbox, voices } = gateway;
    const command = gateway.commands.find(({ name }) => route.to === "command" && name === route.name);
    await run.step("command", async (step) => {
      step.trace({ input: route, reason: "a command needs no model" });
      if (command && route.to === "command") {
        const args = route.args.trim();
        const obeying = {
          command: (await command.readied?.(step, args)) ?? command,
          args,
          subject: route.subject,
          ...where,
          key: run.id,
        };
        return void (await obey(gateway, step, obeying, ({ undo: _, ...reply }) => reply));
      }
      const { help } = (await voices.scene(db, run.origin)).words;
      const typed = route.to === "command" ? route.name : route.typed;
      await outbox.post(
        db,
        answerOf(run),
        "near" in route && route.near ? help.didYouMean(typed, route.near) : help.unknown(typed),
      );
    });
    await command?.after?.(run);
  };

interface Obeying extends Pick<Call, "thread" | "quoted" | "subject" | "attachments" | "key" | "byModel"> {
  command: Command;
  args: string;
}

/**
 * Runs a command and posts what `shown` makes of its answer, in one transaction. A personal answer in a group always
 * goes to the caller in private. Returns the answer, unless it went there or was given before.
 */
export async function obey(
  services: Services,
  step: Step,
  { command, args, key, ...where }: Obeying,
  shown: (answer: Omit<Answer, "sources">, call: Call, privately: boolean) => Reply | undefined,
): Promise<Answer | undefined> {
  const { db, outbox, voices } = services;
  const { origin } = step;
  const scene = await voices.scene(db, origin);
  const { chat, person, words } = scene;
  const personal = chat.type === "group" && (command.personal?.(args) ?? false);
  const privately = personal && holds(person, command.needs) && person.is !== "anonymous";
  const audience = await audienceOf(services, privately ? privateChatOf(person.id) : chat);

  async function answerTo(call: Call): Promise<Answer> {
    if (command.needs && !holds(person, command.needs)) return md`${words.turn.needs[command.needs]}`;
    return personal && !privately ? words.turn.anonymous : command.run(call, args);
  }

  return db.atomically(async (tx) => {
    // The answer commits with the command's writes, so if it is there, a kill came after both.
    if (await outbox.hasSaid(tx, key)) return undefined;
    const call = { ...deskAt(services, tx, origin.event), ...scene, ...where, origin, audience, key };
    const { sources: rows = [], ...answer } = await answerTo(call);
    const sources = rows.map(({ id, scope, outside }) => ({ id, scope, outside }));
    const reply = answer.unsaid ? undefined : shown(answer, call, privately);
    step.trace({ sources });
    if (reply) {
      await recordSources(tx, key === step.run.id ? answerId(origin.event) : key, sources, call.now);
      if (privately) await outbox.post(tx, { key: `private ${key}`, event: origin.event, chat: person.id }, reply);
      await outbox.post(tx, { ...origin, key }, privately ? words.turn.answeredPrivately : reply);
    }
    return privately ? undefined : { ...answer, sources };
  });
}
