import { z } from "zod";
import { lines, paragraphs } from "../../core/markdown/write.ts";
import type { Button, Reply, Text, TextFile } from "../../core/reply.ts";
import { glimpse, oneLine } from "../../core/text.ts";
import type { Words } from "../../core/words/index.ts";
import { withCaveat } from "../../memory/citation.ts";
import type { Cost } from "../../model/cost.ts";
import { dissentFrom, type Minutes, present, tally } from "./minutes.ts";

export const ROUNDTABLE = "roundtable";
export const Choice = z.object({
  id: z.string(),
  choice: z.enum(["adopt", "others", "reject", "round", "sprint", "record", "back"]),
  option: z.string().optional(),
});

export const button = (
  label: string,
  id: string,
  choice: z.infer<typeof Choice>["choice"],
  option?: string,
): Button => ({ label, action: ROUNDTABLE, value: { id, choice, option } });

export function buttonsFor({ roundtable: say }: Words, id: string, minutes: Minutes, isOpen: boolean): Button[][] {
  const { winner } = tally(minutes);
  const always = [button(say.sprint, id, "sprint"), button(say.record, id, "record")];
  if (!isOpen) return [always];
  const adopting = winner
    ? [button(say.adopt, id, "adopt", winner), button(say.others, id, "others")]
    : [button(say.adopt, id, "others")];
  return [
    [...adopting, button(say.reject, id, "reject")],
    [button(say.round, id, "round"), ...always],
  ];
}

/** Fits a phone's screen. Code writes the tally and the dissent, so that no summary can drop the minority. */
export function resultCard(words: Words, id: string, minutes: Minutes, cost: Cost): Reply {
  const say = words.roundtable;
  const { frame, seats, summary } = minutes;
  const { sides, winner } = tally(minutes);
  const [dissent] = dissentFrom(winner ?? sides[0]?.option, seats);
  const named = (some: { name: string }[]): string[] => some.map(({ name }) => words.shipped(name));
  const [absent, thin] = [seats.filter(({ opening }) => !opening), seats.filter((seat) => seat.thin)];
  const field = (label: string, text: string | undefined, length: number): Text | undefined =>
    text ? say.field(label, glimpse(text, length)) : undefined;
  const page = paragraphs(
    say.title(glimpse(frame.question, 140)),
    lines(winner ? say.recommendation(winner) : say.split, summary ? glimpse(summary.why, 240) : say.noSummary),
    lines(
      ...sides.filter((side) => side.seats.length > 0).map(({ option, seats: side }) => say.side(option, named(side))),
      winner && sides[0]?.seats.length === sides[1]?.seats.length && say.byConfidence,
      absent.length > 0 && say.absent(named(absent)),
      thin.length > 0 && say.thin(named(thin)),
    ),
    lines(
      dissent &&
        field(say.by(dissent.option ? say.dissent : say.premortem, words.shipped(dissent.name)), dissent.text, 220),
      field(say.wouldChange, summary?.wouldChange ?? present(seats)[0]?.opening.wouldChange, 150),
      field(say.nextStep, summary?.nextStep, 120),
    ),
    words.work.cost(cost),
  );
  return withCaveat({ ...page, buttons: buttonsFor(words, id, minutes, true) }, minutes.shaky.slice(0, 2), words);
}

/** Everything that was said, as a Markdown file. */
export function fullRecord({ roundtable: say, shipped }: Words, { frame, seats, summary }: Minutes): TextFile {
  const item = (label: string, text: string | false | undefined): string[] =>
    text ? [`- **${label}:** ${oneLine(text)}`] : [];
  const sections = seats.map(({ name, opening, thin, challenge, premortem }) => [
    `## ${shipped(name)}\n`,
    ...item(
      say.stance,
      opening
        ? `${opening.option} (${say.confidences[opening.confidence]})${thin ? `, ${say.thinMark}` : ""}`
        : say.absentMark,
    ),
    ...item(say.reasons, opening?.reasons),
    ...item(say.risk, opening?.risk),
    ...item(say.wouldChange, opening?.wouldChange),
    ...item(say.challenged, challenge?.answer),
    ...item(
      say.afterwards,
      challenge &&
        challenge.option !== opening?.option &&
        say.moved(challenge.option, challenge.by && shipped(challenge.by)),
    ),
    ...item(say.premortem, premortem && `${premortem.failure} ${premortem.sign}`),
  ]);
  const head = [
    `# ${frame.question}\n`,
    ...item(say.options, frame.options.join(" | ")),
    ...frame.facts.flatMap((fact) => item(say.known, fact)),
  ];
  const tail = summary
    ? [
        [
          `## ${say.summary}\n`,
          summary.why,
          "",
          ...item(say.wouldChange, summary.wouldChange),
          ...item(say.nextStep, summary.nextStep),
        ],
      ]
    : [];
  return {
    name: "roundtable.md",
    text: `${[head, ...sections, ...tail].map((part) => part.join("\n")).join("\n\n")}\n`,
  };
}
