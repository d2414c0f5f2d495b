import { sayStep } from "../agents/answer.ts";
import { keepProposed, propose } from "../agents/extraction.ts";
import type { Services } from "../agents/services.ts";
import type { Happening } from "../core/happening.ts";
import type { Said } from "../memory/history.ts";
import { findWork, lastWorkOf } from "../memory/works.ts";
import { audienceOf } from "../people/audience.ts";
import type { Workflow } from "../runs/port.ts";
import { finalOption, present, tally } from "./roundtable/minutes.ts";

/** Keeps the findings behind an adopted roundtable. They are a model's words, so none is held with high confidence. */
export const learn =
  (services: Services): Workflow<{ about?: Happening }> =>
  async (run, { about }) => {
    const { db, voices } = services;
    const { chat, person, words } = await voices.scene(db, run.origin);
    const kept = await run.step(
      "learn",
      async (step) => {
        const audience = await audienceOf(services, chat);
        const id = about?.work ?? (await lastWorkOf(db, audience, person.id))?.id;
        const work = await findWork(db, audience, id ?? "");
        if (work?.kind !== "roundtable" || !work.record.adopted) return 0;
        const { adopted, seats, summary, outside } = work.record;
        const backing = present(seats)
          .filter((seat) => finalOption(seat) === adopted)
          .map(({ opening }) => opening.reasons);
        const texts = [tally(work.record).winner === adopted && summary?.why, ...backing].filter(
          (text) => typeof text === "string",
        );
        const said: Said = {
          id: work.id,
          chat: chat.id,
          thread: run.origin.thread ?? "",
          post: null,
          author: person.id,
          authorName: person.name,
          text: `${adopted}. ${texts.join(" ")}`,
          time: work.time,
          storedAt: work.time,
          addressed: true,
          distilled: false,
          outside,
          forwardedFrom: null,
          attachments: null,
          extract: null,
          album: null,
        };
        const proposal = await propose(services, step, chat, [said]);
        const candidates = proposal.candidates
          .filter(({ kind }) => kind === "finding" || kind === "pattern" || kind === "constraint")
          .map((one) => ({ ...one, confidence: one.confidence === "high" ? ("medium" as const) : one.confidence }));
        return keepProposed(services, step, { ...proposal, candidates }, async (tx) =>
          (await findWork(tx, audience, work.id)) ? [work.id] : [],
        );
      },
      { onReplay: "skip" },
    );
    if (!run.origin.background) await sayStep(services, run, words.distil.done({ read: 1, kept, skipped: 0 }));
  };
