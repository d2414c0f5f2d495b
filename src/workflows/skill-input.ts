import type { Context } from "../agents/context.ts";
import type { Attachment } from "../core/event.ts";

/** What every workflow that a skill is bound to starts with. */
export interface SkillInput {
  /** What followed the skill's name. */
  input: string;
  context: Context;
  /** The text of its `SKILL.md`. */
  instructions?: string;
  /** Only for a skill that takes files as they are. */
  attachments?: Attachment[];
}
