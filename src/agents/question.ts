import { HOUR } from "../core/clock.ts";
import type { Attachment } from "../core/event.ts";
import { md } from "../core/markdown/write.ts";
import type { Reply } from "../core/reply.ts";
import type { Source } from "../core/source.ts";
import { markWork } from "../memory/works.ts";
import { answerOf } from "../outbox/address.ts";
import type { Call, Command } from "../people/call.ts";
import { expectFrom, stopExpecting } from "../people/expecting.ts";
import type { Run } from "../runs/port.ts";
import type { Services } from "./services.ts";
import { checkStanding } from "./standing.ts";

const WORDS = "words";
const WAITS_FOR = 72 * HOUR;

/** What the asker made of a run's question: words, or a button. */
export interface Answered {
  text: string;
  choice?: "approve" | "reject";
  attachments?: Attachment[];
  source: Source;
}

/**
 * Puts a question in place of a run's progress card, and waits for its asker. Undefined if they never answer.
 * A card without buttons takes their next message as the answer. Any card takes a reply.
 */
export async function askTheAsker(
  services: Services,
  run: Run,
  card: Reply,
  sources: Source[],
): Promise<Answered | undefined> {
  const { db, clock, outbox } = services;
  const { person = "" } = run.origin;
  const deadline = await run.step("ask", (step) =>
    db.atomically(async (tx) => {
      step.trace({ sources });
      await outbox.post(tx, answerOf(run), { ...card, onReply: { command: "answer", subject: run.id, person } });
      if (!card.buttons)
        await expectFrom(tx, person, run.origin, { command: "answer", subject: run.id, since: clock.now() });
      await markWork(tx, run.id, "blocked");
      return clock.now() + WAITS_FOR;
    }),
  );
  const response = await run.waitFor<Answered>(WORDS, deadline);
  await run.step("go on", async (step) => {
    step.trace({ sources: response && [response.source] });
    await outbox.revise(db, run.id, { markdown: card.markdown }, { draft: true });
  });
  await checkStanding(services, run, sources);
  return response;
}

/** Hands a response to the run that waits for it. False if it waits no longer. */
export async function respond(
  { runs, outbox }: Services,
  { tx, origin, chat }: Call,
  run: string,
  response: Omit<Answered, "source">,
): Promise<boolean> {
  const card = await outbox.said(tx, run);
  if (card?.onReply?.subject !== run) return false;
  await outbox.revise(tx, run, { markdown: card.markdown });
  await stopExpecting(tx, run);
  await runs.signal(run, WORDS, { ...response, source: { id: origin.event, scope: chat.id } }, tx);
  return true;
}

export const answerCommand = (services: Services): Command => ({
  name: "answer",
  async run(call, text) {
    const { tx, chat, person, attachments, words } = call;
    const mine = (await services.runs.unfinished({ person: person.id }, tx)).filter(
      ({ origin }) => origin.chat === chat.id,
    );
    for (const run of call.subject ? [call.subject] : mine.map(({ id }) => id).toReversed()) {
      if ((text || attachments) && (await respond(services, call, run, { text, attachments })))
        return md`${words.approvals.passedOn}`;
    }
    return words.work.noQuestion;
  },
});
