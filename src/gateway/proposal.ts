import { z } from "zod";
import type { Skill } from "../agents/library.ts";
import type { Services } from "../agents/services.ts";
import { SECOND } from "../core/clock.ts";
import type { Origin } from "../core/origin.ts";
import type { Button } from "../core/reply.ts";
import { clip } from "../core/text.ts";
import { overlap } from "../memory/facts/gate.ts";
import { type Action, action } from "../people/call.ts";
import { type Tool, ToolError, tool } from "../tools/tool.ts";
import { startTurn, type Turn } from "./start-turn.ts";

const NAME = "proposal";
const Proposal = z.object({ skill: z.string(), input: z.string().min(1).max(4000) });

// The outbox kept these, so they are ours and need no checking.
const Choice = z.custom<{ skill: string; turn: Turn; origin: Origin }>();

const CATALOGUE_BYTES = 400;

/** As many skills as fit, those that bear on the question first. */
function catalogue(skills: Skill[], question: string): string {
  const entries = skills
    .filter(({ unlisted }) => !unlisted)
    .map(({ name, description }) => `${name}: ${clip(description.en, 160)}`);
  if (Buffer.byteLength(entries.join("\n")) <= CATALOGUE_BYTES) return entries.join("\n");
  const bearing = new Map(entries.map((entry) => [entry, overlap(question, entry)]));
  let left = CATALOGUE_BYTES;
  return entries
    .sort((one, other) => (bearing.get(other) ?? 0) - (bearing.get(one) ?? 0))
    .filter((entry, index) => {
      left -= Buffer.byteLength(entry) + 1;
      return left >= 0 || index === 0;
    })
    .join("\n");
}

/** Skills cost several calls, so the model only proposes one, and a person starts it. */
export const proposeTool = (skills: Skill[], turn: Turn, origin: Origin): Tool =>
  tool({
    name: "propose_skill",
    description: `Offer a skill, only if the request calls for one:\n${catalogue(skills, turn.message.text)}`,
    input: Proposal,
    timeoutMs: SECOND,
    nature: () => ({ risk: "read", reach: "run", idempotent: true, reversible: true }),
    async run({ skill, input }, { scene: { words } }) {
      if (!skills.some(({ name }) => name === skill)) throw new ToolError("There is no such skill.");
      const choice = (label: string, changes: Partial<Turn>): Button => ({
        label,
        action: NAME,
        value: { skill, turn: { ...turn, ...changes }, origin },
      });
      const start = choice(words.turn.start, { route: { to: "skill", name: skill, input } });
      const buttons = [[start, choice(words.turn.justAnswer, { plainly: true })]];
      return { text: "Offered.", card: { ...words.turn.proposal(skill, clip(input, 500)), buttons } };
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
