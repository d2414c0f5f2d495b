import { z } from "zod";
import type { Services } from "../agents/services.ts";
import { findSkill } from "../agents/skills/finding.ts";
import { SECOND } from "../core/clock.ts";
import type { Origin } from "../core/origin.ts";
import type { Button } from "../core/reply.ts";
import { clip } from "../core/text.ts";
import { type Action, action } from "../people/call.ts";
import { HARMLESS, type Tool, ToolError, tool } from "../tools/tool.ts";
import { startTurn, type Turn } from "./start-turn.ts";

const NAME = "proposal";

const Proposal = z.object({
  skill: z.string(),
  input: z.string().min(1).max(4000),
  sure: z.boolean().optional(),
});
// The outbox kept these, so they are ours and need no checking.
const Choice = z.custom<{ skill: string; turn: Turn; origin: Origin }>();

/** A skill that costs what an answer costs starts at once if the model is sure of it. Any other, a person starts. */
export const proposeTool = (services: Services, turn: Turn, origin: Origin): Tool =>
  tool({
    name: "propose_skill",
    description: "Use one of the listed skills, only if the request calls for it.",
    input: Proposal,
    timeoutMs: 30 * SECOND,
    nature: () => HARMLESS,
    async run({ skill: typed, input, sure }, { step, audience, scene: { words } }) {
      const { db, library, outbox } = services;
      const found = await findSkill(library, db, audience, typed);
      if (!found || found.unlisted) throw new ToolError("There is no such skill.");
      const skill = found.name;

      if (sure && !found.workflow && found.rubric.length === 0) {
        const id = `${skill} for ${step.run.id}`;
        await db.atomically(async (tx) => {
          await outbox.handOver(tx, step.run.id, id);
          await startTurn(
            services,
            tx,
            id,
            { ...turn, route: { to: "skill", name: skill, input: turn.message.text } },
            origin,
          );
        });
        return { text: "Started.", passedTo: id };
      }
      const choice = (label: string, changes: Partial<Turn>): Button => ({
        label,
        action: NAME,
        value: { skill, turn: { ...turn, ...changes }, origin },
      });
      const start = choice(words.turn.start, { route: { to: "skill", name: skill, input } });
      const buttons = [[start, choice(words.turn.justAnswer, { plainly: true })]];
      const card = { ...words.turn.proposal(skill, clip(input, 500)), buttons };
      return { text: "Offered.", card, sources: found.learned && [found.learned] };
    },
  });

export const proposalAction = (services: Services): Action =>
  action({
    name: NAME,
    value: Choice,
    async press({ tx, person, words, origin: click }, { skill, turn, origin }) {
      await startTurn(services, tx, `turn ${click.event}`, turn, origin);
      return { card: turn.plainly ? words.turn.declined(skill) : words.turn.started(skill, person.name) };
    },
  });
