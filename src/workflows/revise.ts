import type { Services } from "../agents/services.ts";
import { md } from "../core/markdown/write.ts";
import type { Mishap } from "../memory/learning/failures.ts";
import { recordFailure } from "../memory/learning/failures.ts";
import { findWork, keepWork, lastWorkOf } from "../memory/works.ts";
import type { Command } from "../people/call.ts";
/** New evidence for a roundtable, or a change to what a sprint delivered. */
export const reviseCommand = (services: Services): Command => ({
  name: "revise",
  async run({ tx, audience, subject, person, origin, attachments, words }, text) {
    const work = subject ? await findWork(tx, audience, subject) : await lastWorkOf(tx, audience, person.id);
    if (!work || work.kind === "goal" || work.kind === "loop" || !(text || attachments)) return words.work.reviseUsage;
    const { kind, status } = work;
    if (kind === "sprint" && status === "failed" && !work.record.delivered) return words.work.reviseUsage;
    const isOpen = kind === "roundtable" ? status === "pending" : status === "done" || status === "failed";
    if (!isOpen) return kind === "roundtable" ? md`${words.turn.buttonGone}` : words.work.stillAtIt;
    const id = `${kind} ${origin.event}`;
    if (kind === "sprint") {
      await keepWork(tx, { ...work, run: id, status: "working" }, []);
      const mishap: Mishap = {
        id: origin.event,
        by: "correction",
        kind: null,
        text: `The correction: ${text}\nOf work whose goal was: ${work.title}`,
        of: { skill: kind, event: work.record.workspace },
      };
      if (text) await recordFailure(services, tx, origin, mishap, [work, { id: origin.event, scope: origin.chat }]);
    }
    await services.runs.start(
      kind === "sprint" ? "revision" : "round",
      { work, text, attachments },
      { id, origin: { ...origin, skill: kind }, tx },
    );
    return { ...md`${words.approvals.passedOn}`, sources: [work] };
  },
});
