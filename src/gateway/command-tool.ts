import { z } from "zod";
import type { Services } from "../agents/services.ts";
import { SECOND } from "../core/clock.ts";
import { paragraphs, plainOf } from "../core/markdown/write.ts";
import { firstWord } from "../core/text.ts";
import { type Action, action, type Command, holds } from "../people/call.ts";
import { findChat, isAdmin } from "../people/directory.ts";
import { type Nature, type Tool, ToolError, tool } from "../tools/tool.ts";
import { obey } from "./command.ts";

const Undoing = z.object({ lines: z.array(z.string()), chat: z.string(), person: z.string() });

/** The one tool through which commands work when they are said in plain words, and the Undo button that it offers. */
export function commandTool(services: Services, commands: Command[]): { tool: Tool; undoAction: Action } {
  const offered = commands.filter(({ usage }) => usage !== undefined);
  const usages = offered.map(({ name, usage }) => `${name} ${usage}`.trim()).join("; ");

  function parse(line: string, among = offered): { command: Command; args: string } {
    const [name, args] = firstWord(line.replace(/^\s*\/(samovar\s+)?/, ""));
    const command = among.find((candidate) => candidate.name === name);
    if (!command) throw new ToolError(`There is no such command. There are: ${usages}`);
    return { command, args };
  }

  function nature({ line }: { line: string }): Nature {
    const { command, args } = parse(line);
    const changes = command.changes?.(args);
    const needs = typeof changes === "object" ? changes.needs : command.needs;
    const risk = !changes ? "read" : needs ? "dangerous" : "write";
    return { risk, reach: "memory", idempotent: true, reversible: changes === "reversibly", needs, request: line };
  }

  const undoAction = action({
    name: "undo",
    value: Undoing,
    async press(call, { lines, chat, person }) {
      const { words, card } = call;
      if (call.person.id !== person && !isAdmin(call.person)) return { notice: words.tools.notYoursToUndo };
      for (const { command, args } of lines.map((line) => parse(line, commands))) {
        if (holds(call.person, command.needs))
          await command.run({ ...call, chat: (await findChat(call.tx, chat)) ?? call.chat }, args);
      }
      return { card: paragraphs(card, words.tools.undone(call.person.name)) };
    },
  });

  return {
    undoAction,
    tool: tool({
      name: "command",
      description: `Run a chat command for the asker: ${usages}`,
      input: z.object({ line: z.string().min(1).max(9000) }),
      timeoutMs: 30 * SECOND,
      nature,
      async resolve({ line }) {
        const { command, args } = parse(line);
        return { line: `${command.name} ${args}`.trim() };
      },
      async run(input, { step, scene: { chat, person, words } }) {
        const obeying = {
          ...parse(input.line),
          thread: step.origin.thread ?? "",
          quoted: step.origin.quoted,
          key: step.key,
          byModel: true,
        };
        const changes = nature(input).risk !== "read";
        // What was changed is told in the command's own words, and not left to the model's.
        const answer = await obey(services, step, obeying, ({ undo: lines, ...reply }, _, privately) => {
          if (!lines) return changes || privately || reply.buttons ? reply : undefined;
          const undo = undoAction.button(words.tools.undo, { lines, chat: chat.id, person: person.id });
          return { markdown: reply.markdown, buttons: [[undo]] };
        });
        if (!answer) return { text: "It has run, and the asker has its answer." };
        const seen = changes || answer.buttons ? "\n(The asker has been shown this. Do not repeat it.)" : "";
        return {
          text: plainOf(answer) + seen,
          sources: answer.sources,
          outside: answer.sources?.some(({ outside }) => outside),
        };
      },
    }),
  };
}
