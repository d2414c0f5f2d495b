import type { Source } from "../../core/source.ts";
import { asSource } from "../../core/source.ts";
import { instructionsFor } from "../../memory/instructions.ts";
import { lessonsFor } from "../../memory/learning/lessons.ts";
import type { Call } from "../../people/call.ts";
import type { Runs } from "../../runs/port.ts";
import type { SkillInput } from "../skill-input.ts";

/** What other work hands to a sprint. */
export interface Brief {
  input: string;
  briefing: string;
  sources: Source[];
  outside: boolean;
}

/** Starts a sprint from a button. It knows its brief, and nothing of the talk. */
export async function startSprint(
  runs: Runs,
  { tx, audience, person, origin }: Call,
  { input, briefing, sources, outside }: Brief,
): Promise<void> {
  const standing = [...(await instructionsFor(tx, audience, person.id)), ...(await lessonsFor(tx, audience, "sprint"))];
  const asked: SkillInput = {
    input,
    context: {
      talk: [],
      briefing,
      question: input,
      files: [],
      evidence: [],
      rules: standing.map(({ text }) => text),
      sources: [...sources, ...standing.map(asSource)],
      exposure: { outside, typed: [], links: [] },
    },
  };
  await runs.start("sprint", asked, { id: `sprint ${origin.event}`, origin: { ...origin, skill: "sprint" }, tx });
}
