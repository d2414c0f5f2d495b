import type { Skill } from "../agents/library.ts";
import { withCatalogue } from "../agents/skills/catalogue.ts";
import type { Unpacked } from "../agents/skills/resources.ts";
import { compact } from "../automation/compaction.ts";
import type { Source } from "../core/source.ts";
import { estimateTokens } from "../core/text.ts";
import type { Run, Step } from "../runs/port.ts";
import type { Gateway } from "./gateway.ts";
import type { Gathered } from "./gather.ts";
import { type Recollected, recollect } from "./recollect.ts";
import type { Turn } from "./start-turn.ts";

/** The first keeps the request for a short question in a new session within 6 KB. */
const BACKGROUND_TOKENS = { chat: 750, skill: 2000 };
const INSTRUCTION_TOKENS = 700;

/** What a turn knows before it looks into memory. */
export interface Asking {
  turn: Turn;
  gathered: Gathered;
  sources: Source[];
  skill?: Skill;
  /** Set if the skill is one that the tool loop follows. */
  following?: Unpacked;
  /** The model is shown the skills, and may propose one. */
  mayPropose: boolean;
}

export type Seen = Recollected & { answerTokens: number };

/** Builds a turn's context within its budget. If the session's talk does not fit, compacts it and looks again. */
export async function lookAround(gateway: Gateway, run: Run, asking: Asking): Promise<Seen> {
  const look = (): Promise<Seen> =>
    run.step("context", (step) => see(gateway, step, asking), {
      onReplay: async (seen) => (asking.mayPropose ? withSkills(seen, gateway.library.skills, asking) : seen),
    });
  const seen = await look();
  const { overflow } = seen.context;
  if (!overflow) return seen;
  await run.step("compact", (step) => compact(gateway, step, seen.session, overflow / 3));
  return look();
}

async function see(gateway: Gateway, step: Step, asking: Asking): Promise<Seen> {
  const { turn, gathered, skill, following } = asking;
  const { prompt, answer, tight } = await gateway.model.room(step.origin, skill?.tier ?? "default");
  const allowance = {
    background: BACKGROUND_TOKENS[skill ? "skill" : "chat"] / (tight ? 2 : 1),
    room: prompt - INSTRUCTION_TOKENS - estimateTokens(following?.instructions ?? ""),
  };
  const { context, session } = await recollect(gateway, step, turn.message, gathered, allowance, asking.mayPropose);
  context.sources.push(...asking.sources);
  const reason = `woken by ${turn.by}, routed to ${skill?.name ?? "chat"}${tight ? ", trimmed near a budget's limit" : ""}`;
  step.trace({ input: turn.message, reason, sources: context.sources });
  return { context, session, answerTokens: answer };
}

const withSkills = ({ context, ...seen }: Seen, skills: Skill[], { gathered }: Asking): Seen => ({
  ...seen,
  context: { ...context, briefing: withCatalogue(context.briefing, skills, gathered.text) },
});
