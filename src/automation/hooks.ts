import type { Section } from "../agents/context.ts";
import type { PersonId } from "../core/ids.ts";
import type { Session, SessionStart } from "../memory/sessions.ts";
import type { Audience } from "../people/audience.ts";
import type { Scene } from "../people/voices.ts";
import type { Step } from "../runs/port.ts";

export interface Occasion {
  scene: Scene;
  audience: Audience;
  session: SessionStart;
  /** The asker, and then whoever spoke lately, by id and name. */
  present: Map<PersonId, string>;
  /** What is being talked about: the question, and what it replies to. */
  subject: string;
  question: string;
  step: Step;
}

/**
 * Loads what a session starts out knowing. It is asked again at every turn, because what an audience may hear is
 * decided at the time of reading.
 */
export type SessionStartHook = (occasion: Occasion) => Promise<Section>;

/** Runs as a step once a session has stopped, and so must be idempotent. */
export interface SessionStopHook {
  name: string;
  run(step: Step, session: Session): Promise<void>;
}
