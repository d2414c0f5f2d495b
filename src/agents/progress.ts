import { z } from "zod";
import type { Reply, Text } from "../core/reply.ts";
import type { Words } from "../core/words/index.ts";

export const STOP = { name: "stop", value: z.object({ run: z.string() }) };

/** The one card that long work shows. Post it as the run's draft, and the result takes its place. */
export const progressCard = (text: Text, run: string, words: Words): Reply => ({
  ...text,
  buttons: [[{ label: words.turn.stop, action: STOP.name, value: { run } }]],
});
