import { reportEnd } from "../../agents/answer.ts";
import type { Services } from "../../agents/services.ts";
import { link, md, paragraphs } from "../../core/markdown/write.ts";
import type { Text } from "../../core/reply.ts";
import { withoutButton } from "../../core/reply.ts";
import { clip } from "../../core/text.ts";
import { addCase, DISSENT, WOULD_CHANGE } from "../../memory/cases.ts";
import { addEdges } from "../../memory/edges.ts";
import { addFact, supersede } from "../../memory/facts/facts.ts";
import { LONGEST_FACT } from "../../memory/facts/gate.ts";
import { factsNear } from "../../memory/facts/relating.ts";
import { answerId } from "../../memory/history.ts";
import { addStep } from "../../memory/next-steps.ts";
import { recordSources } from "../../memory/sources.ts";
import type { Work } from "../../memory/works.ts";
import { findWork, keepWork, markWork, mayDirect } from "../../memory/works.ts";
import { postShowing } from "../../outbox/buttons.ts";
import type { Action, Call, Pressed } from "../../people/call.ts";
import { action } from "../../people/call.ts";
import { expectWords } from "../../people/expecting.ts";
import { addressOf } from "../../store/listening.ts";
import type { Brief } from "../sprint/start.ts";
import { startSprint } from "../sprint/start.ts";
import { button, buttonsFor, Choice, fullRecord, ROUNDTABLE } from "./card.ts";
import { dissentFrom, present, tally } from "./minutes.ts";

/** The buttons under a result. */
export const roundtableAction = ({ runs, outbox }: Services): Action =>
  action({
    name: ROUNDTABLE,
    value: Choice,
    async press(call, { id, choice, option }) {
      const { tx, person, origin, card, words } = call;
      const say = words.roundtable;
      const work = await findWork(tx, call.audience, id);
      if (work?.kind !== "roundtable") return { notice: words.turn.buttonGone };
      const minutes = work.record;
      const closed = (line: Text): Pressed => ({
        card: { ...paragraphs(card, line), buttons: buttonsFor(words, id, minutes, false) },
      });

      if (choice === "record") {
        await recordSources(tx, answerId(origin.event), [work], call.now);
        const site = (await addressOf(tx))?.public;
        const title = site
          ? link(say.record, `${site}/dashboard/roundtables?${new URLSearchParams({ id })}`)
          : say.record;
        // The page asks who is looking, so the file stays for those who have not signed in.
        await outbox.post(
          tx,
          { ...origin, key: `record ${origin.event}` },
          { ...md`📎 ${title}`, files: [fullRecord(words, minutes)] },
        );
        return {};
      }
      if (choice === "sprint") {
        await startSprint(runs, call, briefFrom(work));
        return { card: withoutButton(card, say.sprint) };
      }
      if (work.status !== "pending") return { notice: words.turn.buttonGone };
      if (choice === "round") {
        await expectWords(call, "revise", id);
        await call.tell(`round ${origin.event}`, origin, () => say.whatIsNew(person.name));
        return {};
      }
      if (!mayDirect(person, work)) return { notice: words.work.notYours };
      if (choice === "back") return { card: { ...card, buttons: buttonsFor(words, id, minutes, true) } };
      if (choice === "others") {
        const options = minutes.frame.options.map((one) => [button(clip(one, 40), id, "adopt", one)]);
        return { card: { ...card, buttons: [...options, [button(words.settings.back, id, "back")]] } };
      }
      await markWork(tx, id, "done");
      if (choice === "reject" || !option) return closed(say.rejected(person.name));
      await adopt(call, work, option);
      return closed(say.adopted(person.name, option));
    },
  });

/** Records the decision, with the case against it and what would change it, for the audit to watch. */
async function adopt(call: Call, work: Work<"roundtable">, option: string): Promise<void> {
  const { tx, audience, chat, thread, person, origin, words, now } = call;
  const { frame, seats, summary, outside } = work.record;
  const isRecommended = tally(work.record).winner === option;
  const backers = present(seats).filter(({ opening }) => opening.option === option);
  const conditions = [
    isRecommended && summary?.wouldChange,
    ...backers.map(({ opening }) => opening.wouldChange),
    ...backers.map(({ premortem }) => premortem?.sign),
  ].filter(Boolean);
  const details = {
    adopted: option,
    [DISSENT]: dissentFrom(option, seats)
      .map(({ name, text }) => `${name}: ${text}`)
      .join("\n"),
    // Where nobody backed it, what the others warned of is what to watch for.
    [WOULD_CHANGE]: [
      ...new Set(conditions.length > 0 ? conditions : present(seats).map(({ opening }) => opening.reasons)),
    ].join("\n"),
  };
  const from = [{ id: work.id, scope: work.scope }];
  const record = await addCase(
    tx,
    call,
    { kind: "decision", trigger: frame.question, details, outside, time: now },
    from,
  );

  const text = clip(words.roundtable.decision(frame.question, option), LONGEST_FACT);
  const earlier = await factsNear(tx, audience, chat, [frame.question], now);
  const post = (await postShowing(tx, work.id)) ?? null;
  const fact = await addFact(
    call,
    {
      scope: chat.id,
      text,
      quote: text,
      kind: "decision",
      subject: "",
      confidence: "high",
      time: now,
      until: null,
      speaker: person.id,
      speakerName: person.name,
      source: origin.event,
      thread,
      post,
    },
    from,
  );
  await addEdges(tx, fact.id, "decidedIn", [record.id]);
  for (const known of earlier)
    if (known.kind === "decision" && known.text.startsWith(frame.question)) await supersede(call, fact, known);
  await reportEnd(tx, { ...origin, skill: "roundtable" }, "adopted", from, work.id);
  await keepWork(tx, { ...work, status: "done", record: { ...work.record, adopted: option } }, []);
  if (isRecommended && summary)
    await addStep(
      call,
      { scope: chat.id, line: "", session: work.id, time: now, outside, person: person.id },
      { text: summary.nextStep },
      from,
    );
}

/** A sprint begins with what the table concluded, and nothing else of the talk. */
function briefFrom({ record: minutes }: Work<"roundtable">): Brief {
  const { frame, summary, sources, outside } = minutes;
  const chosen = minutes.adopted ?? tally(minutes).winner;
  const input = [
    `${frame.question} → ${chosen ?? frame.options.join(" | ")}`,
    chosen === tally(minutes).winner && summary?.nextStep,
  ]
    .filter(Boolean)
    .join("\n");
  const briefing = [...frame.facts, summary?.why].filter(Boolean).join("\n");
  return { input, briefing, sources, outside };
}
