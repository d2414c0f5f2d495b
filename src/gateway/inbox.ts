import { z } from "zod";
import { lines, md, paragraphs } from "../core/markdown/write.ts";
import { markSteps, openStepsOf } from "../memory/next-steps.ts";
import { type Answer, action, type Call, type Command } from "../people/call.ts";
import { findChat } from "../people/directory.ts";
import { copyCard } from "../tools/approvals/approvals.ts";
import { waitingFor } from "../tools/approvals/records.ts";

const BUTTONS_IN_A_ROW = 4;

const MOST_CARDS = 5;

export const inboxCommand: Command = {
  name: "inbox",
  usage: "",
  personal: () => true,
  async run(call) {
    const { tx, audience, person, words, origin } = call;
    const waiting = await waitingFor(tx, audience, person);
    for (const approval of waiting.slice(0, MOST_CARDS))
      await copyCard(call, approval, `${approval.id} ${origin.event}`, person.id);
    const steps = await show(call);
    if (waiting.length === 0) return steps;
    return { ...steps, ...paragraphs(steps.buttons && steps, words.approvals.waiting(waiting.length)) };
  },
};

export const doneAction = action({
  name: "done",
  value: z.string(),
  async press(call, id) {
    const mine = await openStepsOf(call.tx, call.audience, call.person.id);
    if (mine.some((step) => step.id === id)) await markSteps(call.tx, [id], { done: true });
    const { sources: _, ...card } = await show(call);
    return { card };
  },
});

async function show({ tx, audience, person, words }: Call): Promise<Answer> {
  const steps = (await openStepsOf(tx, audience, person.id)).toReversed();
  if (steps.length === 0) return words.memory.inboxEmpty;
  await markSteps(
    tx,
    steps.map((step) => step.id),
    { read: true },
  );
  const listed = [];
  for (const [index, step] of steps.entries()) {
    const from = step.scope === person.id ? undefined : await findChat(tx, step.scope);
    listed.push(md`${index + 1}. ${step.text}${from ? md` _(${from.title})_` : ""}`);
  }
  const buttons = steps.map((step, index) => doneAction.button(words.memory.done(index + 1), step.id));
  return {
    ...paragraphs(md`**${words.memory.inbox}**`, lines(...listed)),
    buttons: buttons.flatMap((_, index) =>
      index % BUTTONS_IN_A_ROW ? [] : [buttons.slice(index, index + BUTTONS_IN_A_ROW)],
    ),
    sources: steps.map(({ id, scope }) => ({ id, scope })),
  };
}
