import type { Origin } from "../core/origin.ts";

/** Where a reply goes. Its key names it for good: writing to the same key again never makes a second message. */
export interface Address extends Pick<Origin, "event" | "chat" | "thread" | "post"> {
  key: string;
}

/** A run's own answer. Its draft, its result and any word of its failure all take this one place. */
export const answerOf = (run: { id: string; origin: Origin }): Address => ({ ...run.origin, key: run.id });
