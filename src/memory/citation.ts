import type { Channel } from "../core/channel.ts";
import { channelOf } from "../core/ids.ts";
import { link, md } from "../core/markdown/write.ts";
import { outside } from "../core/outside.ts";
import type { Reply, Text } from "../core/reply.ts";
import type { Shaky } from "../core/source.ts";
import { clipTokens, glimpse, oneLine } from "../core/text.ts";
import { dayOf } from "../core/time.ts";
import type { Words } from "../core/words/index.ts";
import { TEAM } from "../people/audience.ts";
import { findChat } from "../people/directory.ts";
import type { Voice } from "../people/voices.ts";
import type { Db } from "../store/db.ts";
import { shownText } from "./cases.ts";
import type { Evidence } from "./evidence.ts";
import { refOf } from "./refs.ts";

export interface Linking {
  channels: ReadonlyMap<string, Channel>;
}

/** For people: the words, then their author, date and chat, linked to the message where the platform has links. */
export async function citationOf(
  { channels }: Linking,
  reader: Voice & { tx: Db; chat: { id: string } },
  evidence: Evidence,
  length = 200,
): Promise<Text> {
  const { scope, thread, post, status, authorName, time } = evidence;
  const url = post
    ? channels.get(channelOf(scope))?.linkTo?.({ chat: scope, thread: thread || undefined }, post)
    : undefined;
  const day = dayOf(time, reader.timeZone);
  const elsewhere = scope === reader.chat.id ? undefined : await findChat(reader.tx, scope);
  const where = elsewhere?.type === "group" ? md`, ${elsewhere.title}` : "";
  const standing = status && status !== "current" ? md` · _${reader.words.facts.statuses[status]}_` : "";
  return md`“${glimpse(shownText(reader.words, evidence), length)}” — ${authorName}, ${url ? link(day, url) : day}${where}${standing}`;
}

/** For a model, under the name by which it may cite it. */
export function promptLine(evidence: Evidence, timeZone: string, tokens: number): string {
  const { id, kind, status, against, authorName, time } = evidence;
  const marks = [
    kind !== "message" && kind,
    status !== "current" && status,
    against?.length && `disputed by ${against.map(refOf).join(" ")}`,
  ];
  const about = [dayOf(time, timeZone), ...marks].filter(Boolean).join(", ");
  const text = clipTokens(oneLine(evidence.text), tokens);
  return `[${refOf(id)}] ${authorName} (${about}): ${evidence.outside ? outside("history", text) : text}`;
}

export const RECHECK = "recheck";
export const shakyAmong = (evidence: Evidence[]): Shaky[] =>
  evidence
    .filter(({ status }) => status === "unverified" || status === "expired")
    .map(({ id, text, status }) => ({ id, text, expired: status === "expired" }))
    .slice(0, 3);

/** Adds to a reply that it rests on facts that are in doubt, and the offer to check them again. */
export function withCaveat(reply: Reply, shaky: Shaky[], words: Words): Reply {
  if (shaky.length === 0) return reply;
  const caveats = shaky.map(({ text, expired }) => words.facts.restsOn(expired, glimpse(text, 120)).markdown);
  const recheck = { label: words.facts.recheck, action: RECHECK, value: shaky.map(({ id }) => id) };
  return {
    ...reply,
    markdown: `${reply.markdown}\n\n${caveats.join("\n")}`,
    buttons: [...(reply.buttons ?? []), [recheck]],
  };
}

export async function placeName({ tx, words }: { tx: Db; words: Words }, scope: string): Promise<string> {
  const chat = await findChat(tx, scope);
  return scope === TEAM ? words.control.team : chat?.type === "group" ? chat.title : words.control.inPrivate;
}
