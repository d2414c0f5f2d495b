import { tokensText } from "../../core/budget.ts";
import { glimpse } from "../../core/text.ts";
import { dollarsOf, type Spent } from "../runs/spending.ts";
import { costText, indent, table, timeText } from "../runs/text.ts";
import type { SkillChoice } from "./skills.ts";
import type { Trial } from "./trial.ts";

/** One column of the comparison. */
export interface Variant {
  label: string;
  model?: string;
  skill?: SkillChoice;
  trials: (Trial & { name: string })[];
}

export const hasPassed = ({ objections }: Trial): boolean => objections.length === 0;

export function trialText(title: string, result: Trial): string {
  const { objections, answer, ms } = result;
  if (hasPassed(result)) return `pass  ${title} (${timeText(ms)})`;
  const why = [...objections, ...(answer ? [`It said: ${glimpse(answer, 300)}`] : [])];
  return `FAIL  ${title} (${timeText(ms)})\n${indent(why.join("\n"), "      ")}`;
}

const total = (all: Spent[]): Spent => ({
  tokens: all.reduce((sum, { tokens }) => sum + tokens, 0),
  micros: all.reduce<number | null>((sum, { micros }) => (micros === null ? sum : (sum ?? 0) + micros), null),
  models: [...new Set(all.flatMap(({ models }) => models))],
});

function figuresOf({ trials }: Variant) {
  const times = trials.map(({ ms }) => ms).sort((one, other) => one - other);
  const middle = (times.length - 1) / 2;
  return {
    ...total(trials),
    passRate: trials.filter(hasPassed).length / trials.length,
    medianMs: Math.round(((times[Math.floor(middle)] ?? 0) + (times[Math.ceil(middle)] ?? 0)) / 2),
    slowestMs: Math.round(times.at(-1) ?? 0),
  };
}

export function reportText(variants: Variant[], judging: Spent[]): string {
  const names = new Set(variants.flatMap(({ trials }) => trials.map(({ name }) => name)));
  const passes = (trials: Trial[]): string => `${trials.filter(hasPassed).length}/${trials.length}`;
  const row = (label: string, cell: (figures: ReturnType<typeof figuresOf>) => string): string[] => [
    label,
    ...variants.map((variant) => cell(figuresOf(variant))),
  ];
  const figures = table([
    ["", ...variants.map(({ label }) => label)],
    ...[...names].map((name) => [
      name,
      ...variants.map(({ trials }) => passes(trials.filter((one) => one.name === name))),
    ]),
    [],
    row("Pass rate", ({ passRate }) => `${Math.floor(passRate * 100 + 1e-9)}%`),
    row("Cost", ({ micros }) => (micros === null ? "unknown" : costText(micros))),
    row("Tokens", ({ tokens }) => tokensText(tokens)),
    row("Median latency", ({ medianMs }) => timeText(medianMs)),
    row("Slowest", ({ slowestMs }) => timeText(slowestMs)),
    row("Models", ({ models }) => models.join(", ") || "-"),
  ]);
  const { tokens, micros } = total(judging);
  const price = micros === null ? "" : ` and ${costText(micros)}`;
  return tokens > 0 ? `${figures}\n\nJudging took another ${tokensText(tokens)} tokens${price}.` : figures;
}

const inDollars = <T extends Spent>({ micros, ...rest }: T) => ({ ...rest, usd: dollarsOf(micros) });

export const reportJson = (variants: Variant[], judging: Spent[]) => ({
  variants: variants.map((variant) => ({
    label: variant.label,
    ...inDollars(figuresOf(variant)),
    trials: variant.trials.map((one) => ({ ...inDollars(one), ms: Math.round(one.ms), passed: hasPassed(one) })),
  })),
  judge: inDollars(total(judging)),
});
