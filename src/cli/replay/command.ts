import { tokensText } from "../../core/budget.ts";
import { SetupError } from "../../core/errors.ts";
import { counted } from "../counted.ts";
import type { Beside } from "../runs/beside.ts";
import { shortId } from "../runs/ids.ts";
import { titleOf } from "../runs/list.ts";
import { answerText, costText, indent } from "../runs/text.ts";
import { type Divergence, departureOf, divergencesIn } from "./divergence.ts";
import { liveModel } from "./live.ts";
import { type Played, replay } from "./replay.ts";
import { scriptOf } from "./script.ts";

const MARGIN = " ".repeat(6);

/** `samovar replay`. False if today's code diverges from the record, or a live request got no answer. */
export async function replayRun(
  beside: Beside,
  id: string,
  { live, model }: { live?: boolean; model?: string },
): Promise<boolean> {
  const { print, redact } = beside;
  if (model !== undefined && !live) throw new SetupError("--model names the model to ask, so give --live too.");
  const script = await scriptOf(beside, id);
  const tab = live ? liveModel(beside, "replay", model ? [model] : [])() : undefined;
  const replayed = await replay(beside, script);
  const shown = new Map<string, string>();
  const count = { divergences: 0, unanswered: 0 };

  /** An edited persona changes every request in the same way, and once is enough to read. */
  function show({ what, diff }: Divergence, where: string): void {
    count.divergences++;
    const change = diff?.replaceAll(/^[^+-].*\n?/gm, "").trim() ?? "";
    const first = change && shown.get(change);
    print(indent(first ? `${what} The change is that of ${first}.` : what, MARGIN));
    if (!diff || first) return;
    print(indent(diff, MARGIN));
    shown.set(change, where);
  }

  for (const entry of replayed) {
    const { run, steps } = entry;
    print(`${shortId(run.id)}  ${titleOf(run)}, ${run.status}`);
    for (const played of steps) {
      const divergences = divergencesIn(played, redact);
      const number = played.step.position + 1;
      print(
        `${String(number).padStart(4)}. ${played.step.name}: ${divergences.length > 0 ? "DIVERGES" : verdictOn(played)}`,
      );
      for (const divergence of divergences) show(divergence, `${shortId(run.id)}, step ${number}`);
      for (const { was, now } of played.exchanges) {
        if (!tab || !now) continue;
        const answered = await tab.ask({ ...now, model: model ?? now.model }, run.origin);
        if ("trouble" in answered) count.unanswered++;
        const [before, after] = [was ? answerText(was.answered) : "(not asked)", answerText(answered)];
        const both = `Old answer:\n${indent(before, "  ")}\nNew answer:\n${indent(before === after ? "(the same)" : after, "  ")}`;
        print(indent(both, MARGIN));
      }
    }
    const departure = departureOf(entry);
    if (departure) {
      print("      DIVERGES");
      show(departure, shortId(run.id));
    }
    print("");
  }

  const all = replayed.flatMap(({ steps }) => steps);
  const requests = all.flatMap(({ exchanges }) => exchanges).length;
  const unchecked = all.filter(({ how }) => how === "unchecked").length;
  print(
    `${count.divergences > 0 ? counted(count.divergences, "divergence") : "No divergence"} in ${counted(all.length, "step")} and ${counted(requests, "request")} to a model.`,
    ...(unchecked > 0 ? [`${counted(unchecked, "step")} that asked a model could not be checked.`] : []),
  );
  if (tab) {
    const { tokens, micros } = await tab.spent();
    print(
      `Asking again took ${tokensText(tokens)} tokens${micros === null ? "" : ` and ${costText(micros)}`}. No tool was run.`,
    );
    if (count.unanswered > 0) print(`${counted(count.unanswered, "request")} got no answer.`);
  }
  return count.divergences + count.unanswered === 0;
}

function verdictOn({ how, exchanges }: Played): string {
  if (how === "unchecked") return "not checked, since what its prompt was made from is not kept";
  if (how === "recorded") return "from the record";
  return exchanges.length > 0 ? "same request" : "run again";
}
