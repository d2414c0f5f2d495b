import { z } from "zod";
import { askAside } from "../agents/question.ts";
import type { Services } from "../agents/services.ts";
import { clipTokens } from "../core/text.ts";
import { numberedList, simplePrompt } from "../model/prompt.ts";
import type { Step, Workflow } from "../runs/port.ts";
import type { Turn } from "./start-turn.ts";
import { startTurn } from "./start-turn.ts";

const Missing = z.object({ missing: z.array(z.int()).describe("Their numbers") });

/** Asks for the inputs that a skill wants first and the request lacks, and then begins its turn again with the answer. */
export const briefing =
  (services: Services): Workflow<{ turn: Turn; inputs: string[] }> =>
  async (run, { turn, inputs }) => {
    const { db, voices } = services;
    const { message, route, sources = [] } = turn;
    if (route.to !== "skill") return;
    const { words } = await voices.scene(db, run.origin);
    const files = (message.attachments ?? []).map(({ name }) => `[file: ${name}]`);
    const given = [route.input, message.quote?.text, ...files].filter(Boolean).join("\n");
    const missing = given
      ? await run.step("what is missing", (step) => missingFrom(services, step, given, inputs))
      : inputs;

    let briefed: Turn = { ...turn, briefed: true };
    if (missing.length > 0) {
      const answer = await askAside(run, { card: words.skills.needs(route.name, missing.map(words.shipped)), sources });
      if (!answer) return;
      const added = `\n(Asked: ${missing.join("; ")}) ${answer.text}`;
      const attachments = [...(message.attachments ?? []), ...(answer.attachments ?? [])];
      briefed = {
        ...briefed,
        message: {
          ...message,
          text: message.text + added,
          attachments: attachments.length > 0 ? attachments : undefined,
        },
        route: { ...route, input: route.input ? route.input + added : answer.text },
        sources: [...sources, answer.source],
      };
    }
    await run.step("start the turn", () => startTurn(services, db, `turn after ${run.id}`, briefed, run.origin), {
      onReplay: "redo",
    });
  };

async function missingFrom({ model }: Services, step: Step, given: string, inputs: string[]): Promise<string[]> {
  const { missing } = await model.structured(step, {
    name: "inputs",
    schema: Missing,
    tier: "fast",
    maxTokens: 60,
    messages: simplePrompt(
      `A piece of work needs these inputs:\n${numberedList(inputs)}\nSay which of them the request does not give.`,
      clipTokens(given, 2000),
    ),
  });
  return inputs.filter((_, index) => missing.includes(index + 1));
}
