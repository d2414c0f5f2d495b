import { giveAnswer } from "../../agents/answer.ts";
import { progressCard } from "../../agents/progress.ts";
import type { Services } from "../../agents/services.ts";
import { Failure } from "../../core/errors.ts";
import { lines, paragraphs } from "../../core/markdown/write.ts";
import type { Text } from "../../core/reply.ts";
import { clip } from "../../core/text.ts";
import type { Words } from "../../core/words/index.ts";
import { answerOf } from "../../outbox/address.ts";
import type { Workflow } from "../../runs/port.ts";
import type { SkillInput } from "../skill-input.ts";
import { openingRequest, type Seat, type Summary, summaryRequest } from "./prompts.ts";

const SEATS = 4;
const QUORUM = 2;

export const roundtable =
  (services: Services): Workflow<SkillInput> =>
  async (run, asked) => {
    const { db, model, outbox, library, voices } = services;
    const { words } = await voices.scene(db, run.origin);
    if (!model.configured) throw new Failure({ kind: "noModel" });
    if (!asked.input) return run.step("say", () => outbox.post(db, answerOf(run), words.turn.skillUsage("roundtable")));
    const title = words.roundtable.title(clip(asked.input.replaceAll(/\s+/g, " "), 200));
    const show = (progress: Text): Promise<void> =>
      outbox.draft(db, answerOf(run), progressCard(lines(title, progress), run.id, words));

    const table = await run.step("seat", async () => {
      const seated = library.personas.slice(0, SEATS);
      await show(words.roundtable.opening(0, seated.length));
      return seated;
    });

    let spoken = 0;
    const openings = await run.parallel("open", table, async (persona, step) => {
      step.trace({ reason: `${persona.name} opens blind`, sources: asked.context.sources });
      const opening = await model.structured(step, openingRequest(persona, asked));
      await show(++spoken < table.length ? words.roundtable.opening(spoken, table.length) : words.roundtable.summing);
      return opening;
    });
    const failed = openings.filter((opening) => opening.status === "rejected");
    if (failed[0] && table.length - failed.length < QUORUM) throw failed[0].reason;
    const seats = table.map(({ name }, index): Seat => {
      const opening = openings[index];
      return { name, opening: opening?.status === "fulfilled" ? opening.value : undefined };
    });

    const summary = await run
      .step("sum up", (step) => model.structured(step, summaryRequest(asked.input, seats)))
      .catch((error) => {
        if (error instanceof Failure && error.trouble.kind === "badAnswer") return undefined;
        throw error;
      });

    await run.step("answer", (step) =>
      db.atomically((tx) =>
        giveAnswer(services, tx, step, result(words, title, seats, summary), {
          sources: asked.context.sources,
          outside: asked.context.exposure.outside,
        }),
      ),
    );
  };

/** Code lists every position, so the summary cannot make a dissenter disappear. */
const result = ({ roundtable: say }: Words, title: Text, seats: Seat[], summary: Summary | undefined): Text =>
  paragraphs(
    title,
    ...seats.map(({ name, opening }) => (opening ? say.position(name, opening) : say.absent(name))),
    summary ? say.summary(summary.summary) : say.noSummary,
    summary && say.dissent(summary.dissent),
  );
