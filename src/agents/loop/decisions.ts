import { clip, glimpse, oneLine } from "../../core/text.ts";
import { shakyAmong } from "../../memory/citation.ts";
import { recordFailure } from "../../memory/learning/failures.ts";
import type { Address } from "../../outbox/address.ts";
import { deskAt } from "../../outbox/desk.ts";
import type { Run } from "../../runs/port.ts";
import type { Db } from "../../store/db.ts";
import { APPROVAL_LASTS, askFor, DECISION, type Decision, lapse } from "../../tools/approvals/approvals.ts";
import { exactly } from "../../tools/approvals/card.ts";
import { linksIn } from "../../tools/consent.ts";
import { guard } from "../../tools/guard.ts";
import { withoutRefs } from "../citing.ts";
import { checkStanding } from "../standing.ts";
import { fail, MOST_TRIES, perform, record, type ShowWork } from "./batch.ts";
import type { Pending, Task } from "./task.ts";
import { type Equipped, toolNamed, useOf } from "./toolbox.ts";

const idOf = (run: string, index: number): string => `${run} ask ${index}`;

/** Puts each pending call on a card, for `run` to wait on. The first card goes to `to`. Returns their deadline. */
export async function putToPeople(
  equipped: Equipped,
  tx: Db,
  task: Task,
  run: string,
  to: Address & { person?: string },
) {
  const { chat, person } = await equipped.voices.scene(tx, to);
  const desk = deskAt(equipped, tx, to.event);
  const purpose = clip(
    (task.rounds.findLast(({ role }) => role === "assistant")?.text || task.exposure.typed[0]) ?? "",
    300,
  );
  for (const [index, { action, doubt, held }] of task.pending.entries()) {
    const id = idOf(run, task.asked + index);
    const shown = doubt.because === "heldResult" ? (held?.text ?? "") : exactly(action.input);
    const needsAdmin = action.nature.risk === "dangerous" && doubt.because !== "unknown";
    const question = {
      id,
      run,
      tool: action.tool,
      shown,
      purpose: oneLine(withoutRefs(purpose)),
      doubt,
      needsAdmin,
      shaky: shakyAmong(task.evidence),
    };
    await askFor(desk, question, { ...to, chat: chat.id, key: index === 0 ? to.key : id }, person, task.sources);
  }
  return desk.now + APPROVAL_LASTS;
}

/** Acts on each decision as it comes. A call can come out of this pending again, if its outcome is unknown. */
export async function awaitDecisions(
  equipped: Equipped,
  run: Run,
  task: Task,
  deadline: number,
  show: ShowWork,
): Promise<void> {
  const { db, runs } = equipped;
  const open = new Map(task.pending.splice(0).map((pending, index) => [idOf(run.id, task.asked + index), pending]));
  task.asked += open.size;
  while (open.size > 0) {
    const decision = await run.waitFor<Decision>(DECISION, deadline);
    const pending = decision && open.get(decision.id);
    if (!decision) {
      await run.step("expire", () =>
        db.atomically((tx) => lapse(runs, deskAt(equipped, tx, run.origin.event), run.id, "expired")),
      );
    } else if (pending) {
      open.delete(decision.id);
      await checkStanding(equipped, run, task.sources);
      await follow(equipped, run, task, pending, decision, show);
    }
  }
}

async function follow(equipped: Equipped, run: Run, task: Task, pending: Pending, decision: Decision, show: ShowWork) {
  const { doubt, held, ...call } = pending;
  const { ruling, by, note, event } = decision;
  if (note) {
    // Wherever they were typed, these words were meant for this chat, and they go when their author is forgotten.
    if (event) task.sources.push({ id: event, scope: run.origin.chat });
    task.exposure.typed.push(note);
    task.exposure.links.push(...linksIn(note));
  }
  if (doubt.because === "unknown") {
    if (ruling === "approved")
      return record(task, call, { text: `No result came back, but ${by} says that it took effect.` });
    if (ruling === "rejected") return fail(task, call, `${by} says that it did not take effect.`);
    return fail(task, call, "Nobody knows whether it took effect. Do not repeat it.", MOST_TRIES);
  }
  if (ruling === "rejected" || ruling === "edited") {
    const { tool, input } = call.action;
    const text = `Request: ${glimpse(task.exposure.typed[0] ?? "", 300)}\nCall: ${tool} ${glimpse(JSON.stringify(input), 400)}\n${refusal(decision)}`;
    const mishap = { id: decision.id, by: "approval", kind: `approval of ${tool}`, text } as const;
    await run.step("record the failure", (step) => {
      step.trace({ sources: task.sources });
      return equipped.db.atomically((tx) => recordFailure(equipped, tx, run.origin, mishap, task.sources));
    });
  }
  if (ruling !== "approved") return fail(task, call, refusal(decision), MOST_TRIES);
  if (held) return record(task, call, held);

  // Rights, grants and hooks may have changed while the card waited. Only these exact arguments were approved.
  const verdict = await run.step("guard", async (step) => {
    const use = await useOf(equipped, task, step);
    const { tool: name, input } = call.action;
    step.trace({ input: call.action, reason: `approved by ${by}` });
    return guard(
      equipped,
      await toolNamed(equipped, task, name, use),
      { name, arguments: JSON.stringify(input) },
      task.exposure,
      use,
    );
  });
  if (verdict.do === "refuse") return fail(task, call, verdict.why);
  if (JSON.stringify(verdict.action) !== JSON.stringify(call.action))
    return fail(task, call, "It no longer means what was approved.");
  await perform(equipped, run, task, [call], show);
}

function refusal({ ruling, by, note }: Decision): string {
  if (ruling === "edited") return `${by} did not approve it as it is. Call it again with this change: ${note}`;
  if (ruling === "rejected") return `${by} rejected it${note ? `, saying: ${note}` : "."}`;
  return "Nobody approved it in time, so it counts as rejected.";
}
