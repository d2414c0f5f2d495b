import { eq, lt } from "drizzle-orm";
import { z } from "zod";
import { DAY } from "../../core/clock.ts";
import { md, paragraphs } from "../../core/markdown/write.ts";
import type { Reply } from "../../core/reply.ts";
import { fold } from "../../core/text.ts";
import type { Action, Call, Command } from "../../people/call.ts";
import { action } from "../../people/call.ts";
import { isAdmin, updateChat } from "../../people/directory.ts";
import type { Runs } from "../../runs/port.ts";
import { rowsIn } from "../../store/counting.ts";
import { messages } from "../../store/schema/memory.ts";

const LONGEST = 36_500;
const UNITS: Record<string, number> = { d: 1, 天: 1, w: 7, 周: 7, m: 30, 个: 30, y: 365, 年: 365 };

const mayChange = ({ chat, person }: Call): boolean => chat.type === "private" || isAdmin(person);

/** `/retention` and its confirmation. */
export function retention(runs: Runs): { command: Command; action: Action } {
  async function keepFor({ tx, chat, origin, words }: Call, days: number | null): Promise<Reply> {
    await updateChat(tx, chat.id, { retentionDays: days });
    if (days)
      await runs.start("retain", null, { id: `retain ${origin.event}`, origin: { ...origin, background: true }, tx });
    return words.control.retention(days);
  }

  const confirm = action({
    name: "retention",
    value: z.number().nullable(),
    async press(call, days) {
      if (!mayChange(call)) return { notice: call.words.turn.needs.admin };
      return { card: days ? await keepFor(call, days) : call.words.control.kept };
    },
  });

  const command: Command = {
    name: "retention",
    async run(call, args) {
      const { tx, chat, words, now } = call;
      if (!args) return paragraphs(words.control.retention(chat.retentionDays), words.control.retentionUsage);
      if (!mayChange(call)) return md`${words.turn.needs.admin}`;
      if (/^(off|none|never|forever|永久)$/.test(fold(args))) return keepFor(call, null);
      const [, number, unit = "d"] =
        /^(\d{1,5})\s*(?:(d|w|y|m(?=onth)|天|周|年|个(?=月))(?:ays?|eeks?|ears?|onths?|月)?)?$/.exec(fold(args)) ?? [];
      const days = Number(number) * (UNITS[unit] ?? 1);
      if (!(days > 0 && days <= LONGEST)) return words.control.retentionUsage;
      const doomed = await rowsIn(tx, messages, eq(messages.chat, chat.id), lt(messages.time, now - days * DAY));
      if (doomed === 0) return keepFor(call, days);
      return {
        ...words.control.wouldDelete(doomed),
        buttons: [[confirm.button(words.control.delete, days), confirm.button(words.control.keep, null)]],
      };
    },
  };
  return { command, action: confirm };
}
