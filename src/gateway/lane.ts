import type { Place } from "../core/ids.ts";

/** Turns of one thread run in order, and threads side by side. */
export const laneOf = ({ chat, thread = "" }: Place): string => `${chat} ${thread}`;
