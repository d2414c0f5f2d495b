import { z } from "zod";
import { chunked, idsOf, mapInTurn } from "../core/lists.ts";
import { bullets, md, numbered, paragraphs } from "../core/markdown/write.ts";
import type { Text } from "../core/reply.ts";
import { dayOf } from "../core/time.ts";
import { placeName } from "../memory/citation.ts";
import { markSteps, type NextStep, openStepsFor } from "../memory/next-steps.ts";
import { dropNotices, noticesFor } from "../memory/notices.ts";
import { workInHand } from "../memory/works.ts";
import { type Answer, action, type Call, type Command } from "../people/call.ts";
import { isAdmin } from "../people/directory.ts";
import { copyCard } from "../tools/approvals/approvals.ts";
import { waitingFor } from "../tools/approvals/records.ts";

const MOST_CARDS = 5;

/** In private, all that waits for a person. In a group, that group's next steps. */
export const inboxCommand: Command = {
  name: "inbox",
  usage: "",
  async run(call) {
    const { tx, audience, chat, person, words, origin, tell } = call;
    const steps = await show(call);
    if (chat.type === "group") return steps;

    const waiting = await waitingFor(tx, audience, person);
    for (const approval of waiting.slice(0, MOST_CARDS))
      await copyCard(call, approval, `${approval.id} ${origin.event}`, person.id);
    // The list has these already.
    for (const { id } of steps.sources ?? []) await dropNotices(tx, { about: id });
    const notices = await noticesFor(tx, audience);
    const shown = notices.slice(0, MOST_CARDS);
    for (const { id, content } of shown) {
      await tell(`notice ${id}`, { chat: chat.id, thread: origin.thread }, () => content);
      await dropNotices(tx, { id });
    }
    if (waiting.length + notices.length === 0) return steps;
    const page = paragraphs(
      steps.sources && steps,
      waiting.length > 0 && words.approvals.waiting(waiting.length),
      notices.length > 0 && words.memory.notices(shown.length, notices.length - shown.length),
    );
    return { ...steps, ...page, sources: [...(steps.sources ?? []), ...shown] };
  },
};

export const doneAction = action({
  name: "done",
  value: z.string(),
  async press(call, id) {
    const { tx, audience, chat, person, words } = call;
    const step = (await openStepsFor(tx, audience, chat)).find((one) => one.id === id);
    const isTheirs = !step?.owner || [person.id, person.linked].includes(step.owner) || isAdmin(person);
    if (!isTheirs) return { notice: words.memory.notYourStep };
    if (step) await markSteps(tx, [id], { done: true });
    return { card: await show(call) };
  },
});

async function show(call: Call): Promise<Answer> {
  const { tx, audience, chat, words, now } = call;
  const personal = chat.type === "private";
  const steps = (await openStepsFor(tx, audience, chat)).toReversed().sort((one, other) => one.due - other.due);
  const work = await workInHand(tx, audience, chat, now);
  if (steps.length + work.length === 0) return personal ? words.memory.inboxEmpty : words.memory.groupInboxEmpty;
  if (personal) await markSteps(tx, idsOf(steps), { read: true });
  const listed = await mapInTurn(steps, (step) => stepLine(call, step));
  return {
    ...paragraphs(
      steps.length > 0 &&
        paragraphs(md`**${personal ? words.memory.inbox : words.memory.groupInbox}**`, numbered(listed)),
      work.length > 0 && paragraphs(words.work.inHand, bullets(work.map(words.work.line))),
    ),
    buttons: chunked(
      steps.map((step, index) => doneAction.button(words.memory.done(index + 1), step.id)),
      4,
    ),
    sources: [...steps, ...work],
  };
}

async function stepLine({ tx, chat, words, timeZone, now }: Call, step: NextStep): Promise<Text> {
  const whose =
    chat.type === "group" ? step.ownerName : step.scope !== chat.id && (await placeName({ tx, words }, step.scope));
  return md`${step.text} _(${[whose, words.memory.due(dayOf(step.due, timeZone), step.due < now)].filter(Boolean).join(", ")})_`;
}
