import { reportEnd } from "../../agents/answer.ts";
import type { Equipped } from "../../agents/loop/toolbox.ts";
import type { Specialist } from "../../agents/personas.ts";
import { progressCard } from "../../agents/progress.ts";
import { Failure } from "../../core/errors.ts";
import type { Reply, Text } from "../../core/reply.ts";
import type { Source } from "../../core/source.ts";
import { glimpse } from "../../core/text.ts";
import { keepWork, markWork } from "../../memory/works.ts";
import { answerOf } from "../../outbox/address.ts";
import type { Scene } from "../../people/voices.ts";
import type { Run } from "../../runs/port.ts";
/** What a goal and a loop both do: stand in the inbox, show one card, and end on it. */
export function standingWork(
  { db, clock, library, outbox }: Equipped,
  run: Run,
  { chat, person, words }: Scene,
  kind: "goal" | "loop",
  title: string,
  sources: Source[],
) {
  const work = {
    id: run.id,
    run: run.id,
    kind,
    scope: chat.id,
    asker: person.id,
    title: glimpse(title, 100),
    record: null,
  };
  return {
    specialist: (id: string): Promise<Specialist> =>
      run.step(
        "find the specialist",
        async () => {
          const found = library.specialists.find((one) => one.id === id);
          if (!found) throw new Failure({ kind: "outdated" });
          return found;
        },
        { onReplay: "redo" },
      ),
    show: (text: Text): Promise<void> =>
      run.step("show", () =>
        db.atomically(async (tx) => {
          await keepWork(tx, { ...work, status: "working", time: clock.now() }, sources);
          await outbox.draft(tx, answerOf(run), progressCard(text, run.id, words));
        }),
      ),
    end: (reply: Reply, status: "done" | "failed" = "failed"): Promise<void> =>
      run.step("end", (step) =>
        db.atomically(async (tx) => {
          step.trace({ sources });
          if (await outbox.hasSaid(tx, run.id)) return;
          await markWork(tx, run.id, status);
          await reportEnd(tx, run.origin, status, sources);
          await outbox.post(tx, answerOf(run), reply);
        }),
      ),
  };
}
