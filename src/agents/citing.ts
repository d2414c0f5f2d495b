import { idsOf } from "../core/lists.ts";
import { lines, md, paragraphs } from "../core/markdown/write.ts";
import type { Reply } from "../core/reply.ts";
import { glimpse } from "../core/text.ts";
import { citationOf, shakyAmong, withCaveat } from "../memory/citation.ts";
import type { Evidence } from "../memory/evidence.ts";
import { refOf } from "../memory/refs.ts";
import { noteUse } from "../memory/temperature.ts";
import { termsOf } from "../memory/terms.ts";
import { translated, writtenIn } from "../memory/translation.ts";
import type { Scene } from "../people/voices.ts";
import type { Run } from "../runs/port.ts";
import type { Db } from "../store/db.ts";
import type { Services } from "./services.ts";

const REF = /#[a-z]\d[a-z\d]{3}/g;
const MARK = new RegExp(`[ \\t]?[[【(](?:${REF.source}[,;，、 ]{0,2})+[\\]】)]`, "g");
const MOST_CITED = 6;

/** For text that is shown without its sources. A mark that is still being written goes too. */
export const withoutRefs = (text: string): string => text.replaceAll(MARK, "").replace(/\[#\w{0,5}$/, "");

/** An answer whose marks have been checked against what was really recalled. */
export interface Cited {
  /** With `[1]` for each mark that named such evidence, and without the others. */
  text: string;
  used: Evidence[];
}

/** `question` is what was asked, which an answer would echo whatever it drew on. */
export function checkCitations(answer: string, evidence: Evidence[], question: string): Cited {
  const used: Evidence[] = [];
  const use = (one: Evidence | undefined): number => {
    if (one && !used.includes(one) && used.length < MOST_CITED) used.push(one);
    return one ? used.indexOf(one) + 1 : 0;
  };
  const text = answer.replaceAll(MARK, (mark) => {
    const numbers = (mark.match(REF) ?? [])
      .map((ref) => use(evidence.find(({ id }) => refOf(id) === ref)))
      .filter(Boolean);
    return numbers.length > 0 ? ` \\[${[...new Set(numbers)].join(", ")}\\]` : "";
  });
  if (used.length === 0) for (const one of echoed(text, evidence, question)) use(one);
  // Whoever hears one side of a dispute hears the other.
  for (const id of used.flatMap(({ against = [] }) => against)) use(evidence.find((one) => one.id === id));
  return { text, used };
}

/** Small models use what they were given without saying so. Their words give it away. */
function echoed(answer: string, evidence: Evidence[], question: string): Evidence[] {
  if (evidence.length === 0) return [];
  const [said, asked] = [new Set(termsOf(answer)), new Set(termsOf(question))];
  return evidence
    .filter(({ id, text }, index) => {
      const own = [...new Set(termsOf(text))].filter((term) => !asked.has(term));
      const taken = own.filter((term) => said.has(term)).length;
      return taken >= Math.max(1, Math.min(4, own.length / 3)) && evidence.findIndex((one) => one.id === id) === index;
    })
    .slice(0, 2);
}

/** For each cited item that is in another language than the answer, by its id. Takes no step if there is none. */
export async function translationsFor(
  { model }: Services,
  run: Run,
  { text, used }: Cited,
): Promise<Record<string, string>> {
  const language = writtenIn(text);
  const foreign = used.filter((one) => writtenIn(one.text) !== language);
  if (foreign.length === 0) return {};
  const texts = await run.step("translate", (step) =>
    translated(
      model,
      step,
      foreign.map((one) => glimpse(one.text)),
      language,
    ),
  );
  return Object.fromEntries(texts.map((translation, index) => [foreign[index]?.id, translation]));
}

/** Puts the sources under a reply, says what is disputed or in doubt, and keeps them warm. */
export async function withSources(
  services: Services,
  tx: Db,
  scene: Scene,
  reply: Reply,
  used: Evidence[],
  translations: Record<string, string> = {},
): Promise<Reply> {
  if (used.length === 0) return reply;
  const listed = [];
  for (const [index, one] of used.entries()) {
    const translation = translations[one.id];
    listed.push(
      md`\\[${index + 1}\\] ${await citationOf(services, { ...scene, tx }, one)}`,
      translation && md`↳ _${translation}_`,
    );
  }
  const disputing = new Set(used.flatMap(({ against, authorName }) => (against?.length ? authorName : [])));
  await noteUse(tx, idsOf(used), services.clock.now());
  const page = paragraphs(reply, disputing.size > 1 && scene.words.recall.disputed([...disputing]), lines(...listed));
  return withCaveat({ ...reply, ...page }, shakyAmong(used), scene.words);
}
