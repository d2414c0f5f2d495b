import { stringify } from "yaml";
import { z } from "zod";
import { idOfName } from "../../agents/personas.ts";
import { RuleFields, ruleOf } from "../../agents/rule-file.ts";
import type { Services } from "../../agents/services.ts";
import { findSkill } from "../../agents/skills/finding.ts";
import { messageOf } from "../../core/errors.ts";
import { chunked } from "../../core/lists.ts";
import { bullets, md, paragraphs } from "../../core/markdown/write.ts";
import type { Reply } from "../../core/reply.ts";
import { clip, firstWord, fold, labelled } from "../../core/text.ts";
import type { Action, Answer, Call, Command, Pressed } from "../../people/call.ts";
import { action } from "../../people/call.ts";
import { groupsCalled } from "../../people/lookup.ts";
import { addressee } from "./acting.ts";
import { everyIdOf, isOff, switchRule } from "./firing.ts";

/** `on: message; keyword: outage; do: notify; text: …`, or the same on several lines. The text runs to the end. */
function typedRule(typed: string): { fields: Record<string, string>; body: string } {
  const [head = "", ...text] = typed.split(/(?:^\s*|[;；\n][^\S\n]*)text\s*[:：]/i);
  const pairs = head.split(/[;；\n](?=[^\S\n]*\w+\s*[:：])/).flatMap((part) => labelled(part.trim()) ?? []);
  return {
    fields: Object.fromEntries(pairs.map(({ label, value }) => [fold(label), value.replace(/[;；]$/, "")])),
    body: text.join(" ").trim(),
  };
}

export function ruleList({ library }: Services): { command: Command; action: Action } {
  async function list({ tx, chat, words: { rules: say } }: Call): Promise<Answer> {
    // A rule for another chat may hold words that are not for this group.
    const here = [...(await everyIdOf(tx, chat.id)), chat.title].map(fold);
    const shown = library.rules.filter(
      (rule) => chat.type === "private" || rule.chat.length === 0 || rule.chat.some((one) => here.includes(one)),
    );
    const rows = [];
    for (const rule of shown) rows.push({ rule, off: await isOff(tx, rule) });
    const listed = rows.map(
      ({ rule: { name, on, chat: where, from, path, keyword, pattern, do: act, skill, to }, off }) => {
        const summary = [on, ...where, ...from, path, ...keyword, pattern, "→", act, skill, to]
          .filter(Boolean)
          .join(" ");
        return md`**${name}**${off ? md` _(${say.off})_` : ""}: ${summary}`;
      },
    );
    const buttons = rows
      .slice(0, 30)
      .map(({ rule: { name }, off }) =>
        toggle.button(`${off ? say.turnOn : say.turnOff} ${clip(name, 24)}`, { name, on: off }),
      );
    return { ...paragraphs(say.title, bullets(listed), say.usage), buttons: chunked(buttons, 2) };
  }

  const toggle = action({
    name: "rule",
    needs: "admin",
    value: z.object({ name: z.string(), on: z.boolean() }),
    async press(call, { name, on }): Promise<Pressed> {
      await switchRule(call.tx, name, on);
      return { card: await list(call) };
    },
  });

  async function add({ tx, chat, audience, words: { rules: say } }: Call, name: string, typed: string): Promise<Reply> {
    const { fields: given, body } = typedRule(typed);
    // It is checked as it was typed: the group's own id is no match that anyone chose.
    const parsed = RuleFields.safeParse(given);
    if (!/^[\p{L}\p{N}][\p{L}\p{N}-]{0,39}$/u.test(name)) return say.usage;
    if (!parsed.success) return paragraphs(say.invalid(z.prettifyError(parsed.error)), say.usage);
    const { skill, to, chat: where, do: act } = parsed.data;
    if (skill && !(await findSkill(library, tx, audience, skill))) return say.noSuchSkill(skill);
    if (to && !(await addressee(tx, to))) return say.noAddressee(to);
    if (act === "context" && !body) return say.needsText;
    for (const title of where.filter((one) => !/^\w+:\S+$/.test(one))) {
      const groups = await groupsCalled(tx, title);
      if (!groups.some((group) => fold(group.title) === title.replace(/^#/, ""))) return say.noSuchGroup(title);
    }
    try {
      ruleOf(name, parsed.data, body);
    } catch (error) {
      return say.invalid(messageOf(error));
    }
    const replaces = library.rules.some((rule) => rule.name === name);
    const fields = chat.type === "group" && !given.chat ? { ...given, chat: chat.id } : given;
    await switchRule(tx, name, true);
    await library.save(tx, `rules/${name}.md`, `---\n${stringify(fields)}---\n${body}\n`);
    return say.added(name, replaces);
  }

  const command: Command = {
    name: "rules",
    needs: "admin",
    async run(call, args) {
      const [verb, rest] = firstWord(args);
      const [, typedName = "", typed = ""] = /^([^\s:：]*)[\s:：]*(.*)$/s.exec(rest) ?? [];
      const name = idOfName(typedName);
      if (verb === "add") return add(call, name, typed);
      if (!["on", "off", "remove"].includes(verb)) return list(call);
      if (!library.rules.some((rule) => rule.name === name)) return call.words.rules.unknown(typedName);
      if (verb !== "remove" || !(await library.save(call.tx, `rules/${name}.md`, undefined)))
        await switchRule(call.tx, name, verb === "on");
      return list(call);
    },
  };
  return { command, action: toggle };
}
