import { z } from "zod";
import { reportEnd } from "../agents/answer.ts";
import { STOP } from "../agents/progress.ts";
import { withdrawQuestions } from "../agents/question.ts";
import type { Services } from "../agents/services.ts";
import { countFailure, findSchedule } from "../automation/schedules/schedules.ts";
import type { Trouble } from "../core/errors.ts";
import { md, paragraphs } from "../core/markdown/write.ts";
import { markWork } from "../memory/works.ts";
import { withRaise } from "../model/budget/raising.ts";
import { answerOf } from "../outbox/address.ts";
import { deskAt } from "../outbox/desk.ts";
import { type Action, action, type Call, type Command } from "../people/call.ts";
import { isAdmin } from "../people/directory.ts";
import type { OnBadEnd, Unfinished } from "../runs/port.ts";
import { LASTING } from "../runs/port.ts";
import { lapse } from "../tools/approvals/approvals.ts";
import { callOffStandup } from "../workflows/standup.ts";

/** Trying these again would end the same way. */
const FINAL: Trouble["kind"][] = ["noModel", "unsupported", "outdated", "cancelled", "audienceChanged", "blocked"];

/** Runs that nobody would call work in progress. */
const BOOKKEEPING = ["command", "click", "welcome", "held", ...LASTING];

const mayStop = ({ person }: Call, run: Unfinished): boolean => run.origin.person === person.id || isAdmin(person);

/** How runs end badly: stopped by a person, or failed and perhaps retried. */
export function endings(services: Services): {
  onBadEnd: OnBadEnd;
  stopCommand: Command;
  actions: Action[];
} {
  const { runs, outbox, voices } = services;
  const retryAction = action({
    name: "retry",
    value: z.object({ run: z.string() }),
    async press({ tx, words }, { run }) {
      if (!(await runs.retry(run, tx))) return { notice: words.turn.recordGone };
      await outbox.revise(tx, run, words.turn.retrying, { draft: true });
      return {};
    },
  });

  const stopAction = action({
    ...STOP,
    async press(call, { run: id }) {
      const run = (await runs.unfinished({ chat: call.chat.id }, call.tx)).find((candidate) => candidate.id === id);
      if (!run) return { notice: call.words.turn.buttonGone };
      if (!mayStop(call, run)) return { notice: call.words.turn.notYourWork };
      await runs.cancel(id, call.tx);
      return {};
    },
  });

  /** The word of a run's end takes the place of its draft or progress card. */
  const onBadEnd: OnBadEnd = async (tx, run, why) => {
    await lapse(runs, deskAt(services, tx, run.origin.event), run.id, "withdrawn");
    await markWork(tx, run.id, "failed");
    const { chat, person, skill, schedule, background } = run.origin;
    const { words } = await voices.in(tx, chat, person);
    await withdrawQuestions(services, tx, run, words.turn.stopped);
    if (why === "cancelled" && run.name === "standup") await callOffStandup(services, tx, run);
    if (why === "cancelled") return outbox.finishDraft(tx, run.id, words.turn.stopped);
    if (skill) await reportEnd(tx, run.origin, "failed", []);
    if (schedule) await countFailure(deskAt(services, tx, run.origin.event), schedule, why);
    const wasOnlyChance = schedule && why.kind !== "audienceChanged" && !(await findSchedule(tx, schedule));
    // Nobody is waiting for background work, but a card that it had put up must not stand for ever.
    if (background && !wasOnlyChance) return outbox.finishDraft(tx, run.id, words.turn.stopped);
    const reply = {
      ...paragraphs(!!wasOnlyChance && words.schedules.failedOnce, words.trouble(why)),
      buttons: FINAL.includes(why.kind) ? [] : [[retryAction.button(words.turn.retry, { run: run.id })]],
    };
    await outbox.post(tx, answerOf(run), await withRaise(tx, chat, words, why, reply));
  };

  const stopCommand: Command = {
    name: "stop",
    urgent: true,
    usage: "",
    changes: () => "forGood",
    async run(call) {
      const { tx, chat, thread, person, words } = call;
      const unfinished = await runs.unfinished({ chat: chat.id }, tx);
      // Messages that are queued behind the work are not part of it, and are answered next.
      const underWay = unfinished.filter(
        (run) =>
          !run.origin.background &&
          run.origin.event !== call.origin.event &&
          !BOOKKEEPING.includes(run.name) &&
          (!run.lane ||
            run === unfinished.find((other) => other.lane === run.lane && !BOOKKEEPING.includes(other.name))),
      );
      const here = underWay.filter((run) => (run.origin.thread ?? "") === thread);
      // Slack's slash commands cannot be typed in a thread, so from the main line people reach all their own work.
      const meant = here.length > 0 || thread ? here : underWay.filter((run) => run.origin.person === person.id);
      if (meant.length === 0) return words.turn.nothingToStop;
      const allowed = meant.filter((run) => mayStop(call, run));
      for (const run of allowed) await runs.cancel(run.id, tx);
      return allowed.length > 0 ? words.turn.stopping : md`${words.turn.notYourWork}`;
    },
  };

  return { onBadEnd, stopCommand, actions: [retryAction, stopAction] };
}
