import { HOUR } from "../core/clock.ts";
import type { Attachment } from "../core/event.ts";
import { md, paragraphs } from "../core/markdown/write.ts";
import type { Reply } from "../core/reply.ts";
import { textOnly } from "../core/reply.ts";
import type { Source } from "../core/source.ts";
import { markWork } from "../memory/works.ts";
import { answerOf } from "../outbox/address.ts";
import type { Call, Command } from "../people/call.ts";
import { expectFrom, stopExpecting } from "../people/expecting.ts";
import type { Run, Workflow } from "../runs/port.ts";
import type { Db } from "../store/db.ts";
import type { Services } from "./services.ts";
import { checkStanding } from "./standing.ts";

const WORDS = "words";
const WAITS_FOR = 72 * HOUR;

/** What the asker made of a run's question: words, or a button. */
export interface Answered {
  text: string;
  choice?: "approve" | "reject" | "edit";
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
  const response = await putQuestion(services, run, { card, sources }, "in place of progress");
  await checkStanding(services, run, sources);
  return response;
}

interface Question {
  card: Reply;
  sources: Source[];
  deadline?: number;
}

/** Like `askTheAsker`, but in a message of its own, which stays. So questions and answers read as a conversation. */
export const askAside = async (run: Run, question: Question): Promise<Answered | undefined> =>
  (await (await run.child<Answered | undefined>("question", question)).result()) ?? undefined;

export const question =
  (services: Services): Workflow<Question> =>
  async (run, asked) => {
    const response = await putQuestion(services, run, asked, "aside");
    if (response) await checkStanding(services, run, asked.sources);
    return response;
  };

async function putQuestion(
  { db, clock, outbox, voices }: Services,
  run: Run,
  { card, sources, deadline: given }: Question,
  where: "aside" | "in place of progress",
): Promise<Answered | undefined> {
  const { person = "" } = run.origin;
  const deadline = await run.step("ask", (step) =>
    db.atomically(async (tx) => {
      step.trace({ sources });
      await outbox.post(tx, answerOf(run), { ...card, onReply: { command: "answer", subject: run.id, person } });
      if (!card.buttons)
        await expectFrom(tx, person, run.origin, { command: "answer", subject: run.id, since: clock.now() });
      await markWork(tx, run.id, "blocked");
      return given ?? clock.now() + WAITS_FOR;
    }),
  );
  const response = await run.waitFor<Answered>(WORDS, deadline);
  await run.step("go on", async (step) => {
    step.trace({ sources: response && [response.source] });
    await stopExpecting(db, run.id);
    // An edit wakes nobody's phone, and stands beside the question that it is about.
    const lapsed = !response && where === "aside" && (await voices.in(db, run.origin.chat, person)).words.work.lapsed;
    await outbox.revise(db, run.id, paragraphs(card, lapsed), { draft: where !== "aside" });
  });
  return response;
}

/** Closes the questions of a run that has ended badly, and those that it had asked aside. */
export async function withdrawQuestions(
  { runs, outbox }: Services,
  tx: Db,
  run: Pick<Run, "id" | "origin">,
  instead: Reply,
): Promise<void> {
  const asides = (await runs.unfinished({ chat: run.origin.chat }, tx)).filter(({ id }) => id.startsWith(`${run.id}/`));
  for (const { id } of [run, ...asides]) {
    await stopExpecting(tx, id);
    const card = await outbox.said(tx, id);
    if (card?.onReply?.subject !== id) continue;
    // The run's own question stands where its draft was, and so becomes the draft again.
    await outbox.revise(tx, id, id === run.id ? instead : paragraphs(card, instead), { draft: id === run.id });
  }
}

/** Hands a response to the run that waits for it. False if it waits no longer. */
export async function respond(
  { runs, outbox }: Services,
  { tx, origin, chat }: Pick<Call, "tx" | "origin" | "chat">,
  run: string,
  response: Omit<Answered, "source">,
): Promise<boolean> {
  const card = await outbox.said(tx, run);
  if (card?.onReply?.subject !== run) return false;
  await outbox.revise(tx, run, textOnly(card));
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
      // In a conversation, the next question or the result is all the receipt that an answer needs.
      const unsaid = mine.some(({ id, name }) => id === call.subject && name === "question");
      if ((text || attachments) && (await respond(services, call, run, { text, attachments })))
        return { ...md`${words.approvals.passedOn}`, unsaid };
    }
    return words.work.noQuestion;
  },
});
