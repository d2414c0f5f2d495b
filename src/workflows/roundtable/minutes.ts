import { digestOf } from "../../core/json.ts";
import type { Shaky, Source } from "../../core/source.ts";
import type { Challenge, Premortem } from "./challenge.ts";
import type { Frame } from "./frame.ts";
import type { Opening } from "./opening.ts";
import type { Summary } from "./summary.ts";

export interface Seat {
  id: string;
  name: string;
  /** Unset for a persona that was absent. */
  opening?: Opening;
  /** Its opening was still bare, or a near-copy of another, after a second try. */
  thin?: boolean;
  /** `by` is whoever's argument changed its stance. Without that, its opening stance stands. */
  challenge?: Challenge & { by?: string };
  premortem?: Premortem;
}
export type Present = Seat & { opening: Opening };

/** The whole record of one roundtable. */
export interface Minutes {
  frame: Frame;
  seats: Seat[];
  summary?: Summary;
  adopted?: string;
  rules: string[];
  /** Linked pages and attached files, framed as outside content. */
  material: string[];
  sources: Source[];
  shaky: Shaky[];
  outside: boolean;
}

declare module "../../memory/works.ts" {
  interface Records {
    roundtable: Minutes;
  }
}

export const present = (seats: Seat[]): Present[] =>
  seats.filter((seat): seat is Present => seat.opening !== undefined);

export const finalOption = ({ opening, challenge }: Present): string =>
  challenge?.by ? challenge.option : opening.option;

const WEIGHT = { low: 1, medium: 2, high: 3 };
const weightOf = (seat: Present): number =>
  WEIGHT[(seat.challenge?.option === finalOption(seat) ? seat.challenge : seat.opening).confidence];

export interface Tally {
  /** Most votes first. Confidence only breaks a tie. */
  sides: { option: string; seats: Present[] }[];
  /** Unset if the table is split evenly. */
  winner?: string;
}

export function tally({ frame, seats }: Pick<Minutes, "frame" | "seats">): Tally {
  const strength = (side: Present[]): number => side.length * 100 + side.reduce((sum, seat) => sum + weightOf(seat), 0);
  const sides = frame.options
    .map((option) => ({ option, seats: present(seats).filter((seat) => finalOption(seat) === option) }))
    .sort((one, other) => strength(other.seats) - strength(one.seats));
  const [first, second] = sides;
  return { sides, winner: first && strength(first.seats) > strength(second?.seats ?? []) ? first.option : undefined };
}

/**
 * The case against an option, in its makers' own words, the surest first. Failing anyone who still disagrees, it is
 * whoever did at the start, and failing that the way in which the table thinks it would go wrong.
 */
export function dissentFrom(
  option: string | undefined,
  seats: Seat[],
): { name: string; option?: string; text: string }[] {
  const surest = present(seats).sort((one, other) => weightOf(other) - weightOf(one));
  const against = surest.filter((seat) => finalOption(seat) !== option);
  if (against.length > 0)
    return against.map((seat) => ({
      name: seat.name,
      option: finalOption(seat),
      text: seat.challenge?.by ? seat.challenge.answer : seat.opening.reasons,
    }));
  const turned = surest.filter(({ opening }) => opening.option !== option);
  if (turned.length > 0)
    return turned.map(({ name, opening }) => ({ name, option: opening.option, text: opening.reasons }));
  return surest.slice(-1).map(({ name, opening, premortem }) => ({ name, text: premortem?.failure ?? opening.risk }));
}

/** The same for the same seed, so that a replay asks the same thing. */
export const shuffled = <T>(items: T[], seed: string): T[] =>
  items
    .map((item, index) => ({ item, place: digestOf([seed, index]) }))
    .sort((one, other) => (one.place < other.place ? -1 : 1))
    .map(({ item }) => item);
