import { dollarsText, tokensText } from "../core/budget.ts";
import { TERMINAL } from "../core/ids.ts";
import { digestOf } from "../core/json.ts";
import { leaveNotice } from "../memory/notices.ts";
import { pricer } from "../model/budget/prices.ts";
import { chatsAmong, owners } from "../people/directory.ts";
import { Voices } from "../people/voices.ts";
import type { Db } from "../store/db.ts";
import { backlogOf } from "../workflows/distil/backlog.ts";
import { distilOffer } from "../workflows/distil/distil.ts";
import { counted } from "./counted.ts";
import type { Settings } from "./settings.ts";
/** Leaves the owners an offer to distil some imported chats, and returns what to print of it. */
export async function offerDistilling(db: Db, chatIds: string[], settings: Settings): Promise<string | undefined> {
  const chats = (await chatsAmong(db, chatIds)).filter(({ status }) => status !== "blocked");
  const backlog = await backlogOf(db, { price: pricer(settings.model, settings.budget) }, chats);
  if (backlog.messages === 0) return undefined;

  const voices = new Voices(new Map(), settings.defaults);
  const ids = chats.map(({ id }) => id);
  for (const person of new Set([...(await owners(db)).map(({ id }) => id), ...settings.owners, TERMINAL])) {
    const content = distilOffer((await voices.in(db, person)).words, backlog, ids);
    await leaveNotice(db, { person, about: `distil ${digestOf(ids)}`, content, time: Date.now() });
  }
  const cost = `${tokensText(backlog.tokens)} tokens${backlog.micros === null ? "" : ` (${dollarsText(backlog.micros)})`}`;
  return `Distilling facts from ${counted(backlog.messages, "message")} would take about ${cost}. To start it, an owner sends the bot /inbox in private, or in samovar chat.`;
}
