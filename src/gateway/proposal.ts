import { z } from "zod";
import type { Proposal } from "../agents/chat.ts";
import type { Services } from "../agents/services.ts";
import type { Origin } from "../core/origin.ts";
import type { Reply } from "../core/reply.ts";
import { clip } from "../core/text.ts";
import type { Words } from "../core/words/index.ts";
import { type Action, action } from "../people/call.ts";
import { startTurn, type Turn } from "./start-turn.ts";

const NAME = "proposal";

// The outbox kept these, so they are ours and need no checking.
const Choice = z.custom<{ skill: string; turn: Turn; origin: Origin }>();

/** Skills cost several calls, so the model only proposes one, and a person starts it. */
export function proposalCard(words: Words, { skill, input }: Proposal, turn: Turn, origin: Origin): Reply {
  const choice = (label: string, changes: Partial<Turn>) => ({
    label,
    action: NAME,
    value: { skill, turn: { ...turn, ...changes }, origin },
  });
  return {
    ...words.turn.proposal(skill, clip(input, 500)),
    buttons: [
      [
        choice(words.turn.start, { route: { to: "skill", name: skill, input } }),
        choice(words.turn.justAnswer, { plainly: true }),
      ],
    ],
  };
}

export const proposalAction = (services: Services): Action =>
  action({
    name: NAME,
    value: Choice,
    async press({ tx, person, words, origin: click }, { skill, turn, origin }) {
      await startTurn(services, tx, `turn ${click.event}`, turn, origin);
      return { card: turn.plainly ? words.turn.declined(skill) : words.turn.started(skill, person.name) };
    },
  });
