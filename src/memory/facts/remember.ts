import { DAY } from "../../core/clock.ts";
import { paragraphs } from "../../core/markdown/write.ts";
import { findMoment } from "../../core/moments.ts";
import { pointsAtQuote, statesSomething } from "../../core/small-talk.ts";
import { fold, labelled } from "../../core/text.ts";
import { dayOf, endOfDay } from "../../core/time.ts";
import type { Model } from "../../model/port.ts";
import type { Answer, Call, Command } from "../../people/call.ts";
import { isNobody } from "../../people/directory.ts";
import type { Runs } from "../../runs/port.ts";
import { linkedTopics, slugOf } from "../edges.ts";
import type { Said } from "../history.ts";
import { refOf } from "../refs.ts";
import { messageAt, talkBefore } from "../talk.ts";
import { overlap } from "../terms.ts";
import { addFact, type Draft, type Fact, isLive, KINDS, supersede } from "./facts.ts";
import { LONGEST_FACT, refusalOf, repeats, withoutSecret } from "./gate.ts";
import { factsNear } from "./relating.ts";

const KIND_CUES: [Fact["kind"], RegExp][] = [
  ["decision", /\b(decid\w+|decision|agreed|settled|chose|we(?:'ll| will))\b|决定|定了|敲定|商定/],
  ["constraint", /\b(must|never|cannot|can't|not allowed|at most)\b|必须|禁止|不能|不得/],
  ["preference", /\b(prefers?|likes?|dislikes?|hates?)\b|喜欢|偏好|讨厌/],
  ["pattern", /\b(usually|always|often|tends? to|every)\b|通常|总是|经常/],
];
const HEARSAY = /\b(maybe|probably|perhaps|apparently|i (think|heard|guess)|rumou?r)\b|可能|也许|听说|大概/;

const SAYS_NOTHING =
  /^(fyi|note|nb|ps|btw|update|reminder|important|todo|tip|fact|info|warning|heads[ -]up|注意|备注|提醒|更新|重要)$/;

/** The subject that a sentence opens with, as in `wifi name: …`. */
function labelOf(text: string): string {
  const label = labelled(text)?.label ?? "";
  return label.split(" ").length > 3 || SAYS_NOTHING.test(fold(label)) ? "" : label;
}

/** What code alone can tell of a sentence. `decision: …` names its kind, and any other label its subject. */
export async function readFact(
  typed: string,
  { now, timeZone }: Pick<Call, "now" | "timeZone">,
): Promise<Pick<Draft, "text" | "kind" | "subject" | "confidence" | "until">> {
  const first = labelled(typed);
  const named = KINDS.find((kind) => kind === fold(first?.label ?? ""));
  const text = (named && first ? first.value : typed.replace(/^that\s+/i, "")).replaceAll(/\s+/g, " ");
  const label = labelOf(text);
  const [, end] = /(?:\buntil|\btill|直到|截至)\s*(.+)/i.exec(text) ?? [];
  const found = end ? await findMoment(end, now, timeZone) : undefined;
  const until =
    found?.result.index === 0 && !/^\d+$/.test(found.result.text) ? dayOf(found.result.date().getTime(), "UTC") : "";
  return {
    text,
    kind: named ?? KIND_CUES.find(([, cue]) => cue.test(fold(text)))?.[0] ?? "finding",
    subject: label || (linkedTopics(text)[0] ?? ""),
    confidence: HEARSAY.test(fold(text)) ? "low" : "high",
    until: endOfDay(until, timeZone) ?? null,
  };
}

export const rememberCommand = ({ runs, model }: { runs: Runs; model: Model }): Command => ({
  name: "remember",
  // "Remember when we…" and "remember the demo?" are talk.
  bare: /^that [^?]+$/s,
  usage: "SENTENCE",
  screen: withoutSecret,
  changes: () => "reversibly",
  async run(call, args): Promise<Answer> {
    const { tx, audience, chat, person, origin, words, now } = call;
    const quoted = call.quoted && pointsAtQuote(args) ? await messageAt(tx, audience, chat.id, call.quoted) : undefined;
    if (!args && !quoted) return words.facts.rememberUsage;
    if (isNobody(person)) return words.turn.anonymous;
    const read = await readFact(quoted?.text ?? args, call);
    const refusal = refusalOf(read.text);
    if (refusal) return words.facts.refused(refusal, LONGEST_FACT);

    const said = quoted ?? (call.byModel ? await saidLately(call, read.text) : undefined);
    if ((call.byModel && !said) || said?.outside) return words.facts.notTheirWords;
    const near = (await factsNear(tx, audience, chat, [read.text], now)).filter((fact) => isLive(fact, now));
    const known = near.find((fact) => repeats(read.text, fact.text));
    if (known) return { ...words.facts.known(known), sources: [known] };

    const fact = await addFact(call, {
      ...read,
      scope: chat.id,
      thread: call.thread,
      post: said?.post ?? origin.post ?? null,
      time: said?.time ?? now,
      speaker: said?.author ?? person.id,
      speakerName: said?.authorName ?? person.name,
      source: said?.id ?? origin.event,
      quote: said?.text.slice(0, LONGEST_FACT) ?? read.text,
    });
    const similar = near.filter(({ text }) => overlap(fact.text, text) >= 0.3);
    const label = slugOf(labelOf(fact.text));
    const replaced = near.find(
      ({ text, speaker }) => label && speaker === fact.speaker && slugOf(labelOf(text)) === label,
    );
    if (replaced) await supersede(call, fact, replaced);
    else if (similar.length > 0 && model.configured) {
      const input = { fact: fact.id, known: similar.slice(0, 8).map(({ id }) => id) };
      await runs.start("compare", input, { id: `compare ${fact.id}`, origin: { ...origin, background: true }, tx });
    }
    return {
      ...paragraphs(
        words.facts.remembered(fact, refOf(fact.id)),
        fact.until !== null && words.facts.until(dayOf(fact.until - 1, call.timeZone)),
        replaced && words.facts.replaces(replaced),
      ),
      sources: replaced ? [fact, replaced] : [fact],
      undo: replaced ? [`correct ${refOf(fact.id)} ${replaced.text}`] : [`drop ${refOf(fact.id)}`],
    };
  },
});

/** The recent message of a person's own that best bears a model's sentence out, if any does. */
async function saidLately({ tx, audience, chat, origin, now }: Call, text: string): Promise<Said | undefined> {
  const inThread = await talkBefore(tx, audience, { chat: chat.id, thread: origin.thread }, `${origin.event}+`, 20);
  return [...inThread.said, ...(inThread.root ? [inThread.root] : [])]
    .filter((said) => said.author && !said.outside && said.storedAt > now - 7 * DAY && bearsOut(said.text, text))
    .sort((one, other) => overlap(text, other.text) - overlap(text, one.text))[0];
}

/** A question bears out only what it spells out itself, as in "could you note that …?". Nothing bears out a new figure. */
const bearsOut = (said: string, text: string): boolean =>
  overlap(text, said) >= (statesSomething(said) ? 0.6 : 1) &&
  (text.match(/\d+/g) ?? []).every((figure) => said.includes(figure));
