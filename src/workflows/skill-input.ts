import type { Context } from "../agents/context.ts";

/** What every workflow that a skill is bound to starts with. */
export interface SkillInput {
  /** What followed the skill's name. */
  input: string;
  context: Context;
}
