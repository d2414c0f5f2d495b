import { eq } from "drizzle-orm";
import { UNITS } from "../../core/budget.ts";
import { md } from "../../core/markdown/write.ts";
import type { Reply } from "../../core/reply.ts";
import { fold, oneLine } from "../../core/text.ts";
import type { Words } from "../../core/words/index.ts";
import type { Call, Command } from "../../people/call.ts";
import { findChat, findPerson, isAdmin, isOwner } from "../../people/directory.ts";
import { groupsCalled, peopleCalled } from "../../people/lookup.ts";
import { limits } from "../../store/schema/budgets.ts";
import { accountsOf, setLimit } from "./accounts.ts";
import { amountOf } from "./amounts.ts";
import { type BudgetSettings, CEILING_VARIABLES } from "./settings.ts";

const KINDS: Record<string, string> = {
  run: "run",
  person: "person",
  chat: "chat",
  day: "day",
  daily: "day",
  total: "day",
};

const LONGEST_ARGS = 300;

export function budgetCommand(settings: BudgetSettings): Command {
  async function show({ tx, origin, now, person, chat, words }: Call): Promise<Reply> {
    const accounts = await accountsOf(tx, settings, origin, now);
    const lines: Parameters<Words["budget"]["limits"]>[0] = accounts.map(({ kind, limit, spent }) => ({
      kind,
      limit,
      spent: kind === "run" ? undefined : spent,
    }));
    // The names of other people and groups are for admins, in private.
    for (const { name } of isAdmin(person) && chat.type === "private" ? await tx.select().from(limits) : []) {
      const [kind, id] = name.split(" ");
      if (!id) continue;
      const theirs = (await accountsOf(tx, settings, { event: "", chat: id, person: id }, now)).find(
        (one) => one.kind === kind,
      );
      const whose = (await findPerson(tx, id))?.name ?? (await findChat(tx, id))?.title ?? id;
      if (theirs) lines.push({ ...theirs, whose });
    }
    return words.budget.limits(lines);
  }

  return {
    name: "budget",
    bare: /^(run|person|chat|day|here) (\$?\d[\d.,]*[km]?|default)$/,
    usage: "[WHOSE AMOUNT]",
    changes: (args) => args !== "" && { needs: "owner" },
    async run(call, args) {
      const { tx, words } = call;
      if (!args) return show(call);
      if (!isOwner(call.person)) return md`${words.turn.needs.owner}`;
      if (args.length > LONGEST_ARGS) return words.budget.unreadable;
      const [, whose = "", typed = ""] =
        /^(?:set\s+)?(?:per\s+)?((?:telegram|slack):\S+|.+?)(?:\s*[:=]\s*|\s+)(default|(?:\$|usd)?\s*\d.*)$/s.exec(
          oneLine(fold(args)),
        ) ?? [];
      const amount = typed === "default" ? {} : amountOf(typed);
      if (!amount) return words.budget.unreadable;
      const [name, ...others] = await limitsCalled(call, whose);
      if (!name) return words.admin.unknown(whose);
      if (others.length > 0) return words.admin.ambiguous([name, ...others].map((one) => one.replace(/^\w+ /, "")));

      const capped = UNITS.find(
        (unit) => name === "day" && (amount[unit] ?? 0) > (settings.ceiling[unit] ?? Number.POSITIVE_INFINITY),
      );
      if (capped) return words.budget.capped(CEILING_VARIABLES[capped]);
      if (typed === "default") await tx.delete(limits).where(eq(limits.name, name));
      else await setLimit(tx, name, amount);
      return show(call);
    },
  };
}

async function limitsCalled({ tx, chat }: Call, typed: string): Promise<string[]> {
  const kind = Object.entries(KINDS).find(([word]) => word === typed)?.[1];
  if (kind) return [kind];
  if (typed === "here") return [`chat ${chat.id}`];
  const people = (await peopleCalled(tx, typed)).map(({ id }) => `person ${id}`);
  return [...people, ...(await groupsCalled(tx, typed)).map(({ id }) => `chat ${id}`)];
}
