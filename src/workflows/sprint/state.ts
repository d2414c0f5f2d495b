import type { Specialist } from "../../agents/personas.ts";
import type { Report } from "../../agents/specialist.ts";
import type { Shaky, Source } from "../../core/source.ts";
import type { Exposure } from "../../tools/consent.ts";
import type { Contract } from "./contract.ts";
import type { Planned } from "./plan.ts";

export const PHASES = ["check", "plan", "build", "review", "fix", "deliver", "record"] as const;
export type Phase = (typeof PHASES)[number];

export interface Job extends Planned {
  status: "pending" | "working" | "blocked" | "done" | "failed";
  /** Its specialist's account of it, or why it failed. */
  note?: string;
}

export interface Defect {
  /** Whoever found it. A check by code is `checks`. */
  by: string[];
  severity: "minor" | "major";
  file: string;
  problem: string;
}
export const CHECKS = "checks";

/** Everything that a sprint knows. It is plain JSON, so that a revision can take it up again. */
export interface Sprint {
  /** Of its work. */
  id: string;
  workspace: string;
  contract: Contract;
  /** As their files stood when it began. */
  team: Specialist[];
  jobs: Job[];
  /** What the asker sent, by path: the digest of each file as it came. */
  given: Record<string, string>;
  fetched: string[];
  /** Those of the last review. */
  defects: Defect[];
  /** The major ones of every review, fixed or not. */
  seen: Defect[];
  /** Who took part in the last review, who did not, and which checks passed. */
  review?: { reviewers: string[]; absent: string[]; passed: Specialist["gates"]; partly: boolean };
  fixes: number;
  /** Only then can it be revised. */
  delivered?: boolean;
  rules: string[];
  sources: Source[];
  exposure: Exposure;
  shaky: Shaky[];
}

declare module "../../memory/works.ts" {
  interface Records {
    sprint: Sprint;
  }
}

export const makersOf = (team: Specialist[]): Specialist[] => team.filter(({ reviews }) => !reviews);

export const reviewersOf = (team: Specialist[]): Specialist[] => team.filter(({ reviews }) => reviews);

export const specialistFor = ({ team }: Sprint, { specialist }: Planned): Specialist => {
  const found = team.find(({ id }) => id === specialist);
  if (!found) throw new Error(`The plan names ${specialist}, who is not on the team.`);
  return found;
};

const FEWEST_REVIEWS = 3;

/** Only work that was all built, passed every check and was really reviewed is done. */
export const isDone = ({ jobs, defects, review }: Sprint): boolean =>
  jobs.every(({ status }) => status === "done") &&
  defects.every(({ severity }) => severity === "minor") &&
  review !== undefined &&
  review.reviewers.length >= FEWEST_REVIEWS;

/** Takes on what a specialist has read. */
export function absorb(sprint: Sprint, { fetched, sources, outside }: Report): void {
  sprint.fetched = [...new Set([...sprint.fetched, ...fetched])];
  sprint.sources = [...new Map([...sprint.sources, ...sources].map((source) => [source.id, source])).values()];
  sprint.exposure.outside ||= outside;
}

/** What the makers and the reviewers are all told. */
export function contractText({ contract: { goal, nonGoals, stopWhen, known } }: Pick<Sprint, "contract">): string {
  const line = (label: string, items: string[]): string[] =>
    items.some(Boolean) ? [`${label}: ${items.join("; ")}`] : [];
  return [
    `Goal: ${goal}`,
    ...line("Not wanted", nonGoals),
    ...line("Finished when", [stopWhen]),
    ...line("Known", known),
  ].join("\n");
}
