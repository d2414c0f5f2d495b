import { skillsFor } from "../agents/skills/finding.ts";
import type { Skill } from "../agents/skills/skill.ts";
import { fireRules } from "../automation/rules/firing.ts";
import { DAY, MINUTE } from "../core/clock.ts";
import type { Message } from "../core/event.ts";
import { channelOf, type PersonId } from "../core/ids.ts";
import type { Origin } from "../core/origin.ts";
import { clip } from "../core/text.ts";
import type { Wake, WakeReason } from "../core/wake.ts";
import { storeMessage } from "../memory/history.ts";
import { touchSession } from "../memory/sessions.ts";
import { type Access, admit } from "../people/access.ts";
import { audienceAsLastKnown } from "../people/audience.ts";
import type { Desk } from "../people/call.ts";
import { type ChatRow, findChat, findPerson, isApproved, type PersonRow } from "../people/directory.ts";
import { seemsAColleague } from "../people/membership.ts";
import { pair } from "../people/pairing.ts";
import { receiveStranger } from "../people/strangers.ts";
import type { Db } from "../store/db.ts";
import { attend } from "./attention.ts";
import { countEvents, recordEvent } from "./events.ts";
import { expectedBy } from "./expected.ts";
import { noteCorrection } from "./feedback.ts";
import { startUnlessFlooded } from "./flood.ts";
import type { Gateway } from "./gateway.ts";
import { laneOf } from "./lane.ts";
import { type Route, routeOf, withMention } from "./route.ts";
import { addressedBy, wakeFor } from "./wake.ts";
import { startWelcome } from "./welcome.ts";

export const LONGEST_TEXT = 40_000;
const LATE_AFTER = 30 * MINUTE;

/** A message from someone who may use the bot there. */
interface Admitted {
  message: Message;
  chat: ChatRow;
  person: PersonRow;
  origin: Origin;
}

/** A message's way through intake: access, waking, storing, and the start of its turn. */
export async function takeMessage(gateway: Gateway, desk: Desk, id: string, received: Message): Promise<void> {
  const { tx, now } = desk;
  const handle = gateway.channels.get(channelOf(received.chat.id))?.handle() ?? "@bot";
  const tooLong = received.text.length > LONGEST_TEXT;
  const message = withMention(tooLong ? { ...received, text: clip(received.text, LONGEST_TEXT) } : received, handle);
  const asked = routeOf(message, { commands: gateway.commands, skills: await skillsAt(gateway, tx, message) });

  const access = await admit(desk, message.chat, message.author, addressedBy(message, asked) !== undefined);
  if (access.let !== "in") return turnAway(gateway, desk, id, message, access);
  const { chat, person } = access;
  if (chat.type === "private" && person.is !== "operator" && (await pair(desk, person, message)))
    return recordEvent(tx, id, message, now);
  const { post, thread = message.opens, quote } = message;
  const origin: Origin = { event: id, chat: chat.id, thread, person: person.id, post, quoted: quote?.post };
  const admitted = { message, chat, person, origin };

  const { wake, route } = await meaningOf(gateway, desk, admitted, asked);
  const isCommand = wake.wake && (route.to === "command" || route.to === "unknownCommand");
  if (!isCommand) await keepAsTalk(gateway, desk, admitted, wake.wake);

  let reason: WakeReason = wake.wake ? wake.by : wake.because;
  if (wake.wake && tooLong) {
    await desk.tell(`too long ${id}`, origin, (words) => words.turn.tooLong(LONGEST_TEXT));
  } else if (isCommand) {
    await startCommand(gateway, tx, admitted, route);
  } else if (wake.wake) {
    if (!(await startUnlessFlooded(gateway, desk, { message, route, by: wake.by }, origin))) reason = "sameAlbum";
  } else if (wake.because === "notAddressed" && chat.wakeMode === "attentive" && now - message.time < LATE_AFTER) {
    reason = await attend(gateway, desk, message, origin);
  }
  if (wake.wake && route.to === "chat") await noteCorrection(gateway, desk, chat, message, origin);
  await recordEvent(tx, id, message, now, reason);
  if (access.justEnabled) await startWelcome(gateway, tx, origin);
}

async function turnAway(
  { log }: Gateway,
  desk: Desk,
  id: string,
  message: Message,
  access: Exclude<Access, { let: "in" }>,
): Promise<void> {
  const { chat, author, names } = message;
  if (access.let === "knock") {
    if (author.is !== "bot" && (await receiveStranger(desk, access.person, message)))
      await recordEvent(desk.tx, id, message, desk.now);
    return;
  }
  const { because } = access;
  if (because === "notEnabled" && names === "us") await explainSilence(desk, author.id);
  log[names === "us" ? "info" : "debug"]({ chat: chat.id, person: author.id, because }, "A message was not stored");
}

/** Whether it wakes the bot, and for what. `asked` is what its words alone ask for. */
async function meaningOf(
  gateway: Gateway,
  desk: Desk,
  { message, chat }: Admitted,
  asked: Route,
): Promise<{ wake: Wake; route: Route }> {
  const expected = await expectedBy(gateway, desk, message, asked);
  if (expected?.to === "command") return { wake: { wake: true, by: "command" }, route: expected };
  const wake = await unlessLate(desk, chat, message, await wakeFor(gateway, desk.tx, chat, message, asked));
  // Only someone who addresses the bot gives commands: a keyword such as "help" starts a chat.
  return { wake, route: expected ?? (wake.wake && wake.by === "keyword" ? { to: "chat" } : asked) };
}

/** Puts it in the history, and shows it to the rules. */
async function keepAsTalk(gateway: Gateway, { tx, now }: Desk, admitted: Admitted, addressed: boolean): Promise<void> {
  const { message, chat, person, origin } = admitted;
  const { event, thread, post } = origin;
  await storeMessage(tx, event, { ...message, author: { ...message.author, name: person.name } }, addressed, now);
  await touchSession(tx, chat.id, message.thread ?? "", now);
  if (chat.muted) return;
  await fireRules(gateway, tx, {
    kind: "message",
    chat: chat.id,
    thread,
    post,
    person: person.id,
    cause: event,
    text: message.text,
    sources: [{ id: event, scope: chat.id }],
    fromBot: person.is === "bot",
  });
}

function startCommand({ commands, runs }: Gateway, tx: Db, { message, origin }: Admitted, route: Route): Promise<void> {
  const command = commands.find(({ name }) => route.to === "command" && name === route.name);
  const screened = route.to === "command" ? { ...route, args: command?.screen?.(route.args) ?? route.args } : route;
  const { thread = "", quote, attachments } = message;
  return runs.start(
    "command",
    { route: screened, thread, quoted: quote?.post, attachments },
    { id: `command ${origin.event}`, origin, lane: command?.urgent ? undefined : laneOf(origin), tx },
  );
}

/** Someone who may use the bot learns in private why it is silent in a group. Nothing of that group is written. */
async function explainSilence({ tx, now, tell }: Desk, id: PersonId): Promise<void> {
  const person = await findPerson(tx, id);
  if (!person || !(isApproved(person) || (await seemsAColleague(tx, id)))) return;
  await tell(`not enabled ${id} ${Math.floor(now / DAY)}`, { chat: id }, (words) => words.access.notEnabled);
}

/** After long downtime a group gets one notice, and not an answer to each old mention. Private messages are answered. */
async function unlessLate({ tx, now, tell }: Desk, chat: ChatRow, message: Message, wake: Wake): Promise<Wake> {
  if (!wake.wake || chat.type === "private" || now - message.time < LATE_AFTER) return wake;
  if ((await countEvents(tx, chat.id, ["late"], now - LATE_AFTER)) === 0) {
    await tell(
      `late ${message.key}`,
      { chat: chat.id, thread: message.thread ?? message.opens },
      (words) => words.turn.late,
    );
  }
  return { wake: false, because: "late" };
}

/** Membership cannot be asked about here, so the turn looks a learned skill up again. Mere talk needs none. */
async function skillsAt({ library }: Gateway, tx: Db, { chat, names, quote, text }: Message): Promise<Skill[]> {
  const mayBeAsking = chat.type === "private" || names === "us" || quote?.ours || /^[/／]/.test(text);
  if (!mayBeAsking) return library.skills;
  return skillsFor(library, tx, async () =>
    audienceAsLastKnown(tx, (await findChat(tx, chat.id)) ?? { ...chat, kind: "guest" }),
  );
}
