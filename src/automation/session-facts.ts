import { extract, firstBatch, isLearnable } from "../agents/extraction.ts";
import type { Services } from "../agents/services.ts";
import { sourceOf } from "../memory/history.ts";
import { talkOf } from "../memory/talk.ts";
import { audienceOf } from "../people/audience.ts";
import { noted } from "../runs/notes.ts";
import type { SessionStopHook } from "./hooks.ts";
/** Keeps the facts, and what people said of themselves, from a session that has stopped. */
export const sessionFactsHook = (services: Services): SessionStopHook => ({
  name: "keep the facts",
  async run(step, session) {
    const { db, model, voices } = services;
    const { chat } = await voices.scene(db, step.origin);
    if (!model.configured || chat.status === "blocked") return;
    const talk = await noted(step, "talk", async () =>
      (await talkOf(db, await audienceOf(services, chat), session)).filter(
        (said) => !said.distilled && isLearnable(chat, said),
      ),
    );
    step.trace({ sources: talk.map(sourceOf) });
    for (let rest = talk; rest.length > 0; ) {
      const batch = firstBatch(model, rest);
      await extract(services, step, chat, batch);
      rest = rest.slice(batch.length);
    }
  },
});
