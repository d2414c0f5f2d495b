import { SetupError } from "../../core/errors.ts";
import { liveModel } from "../replay/live.ts";
import { type Replayed, replay } from "../replay/replay.ts";
import type { Beside } from "../runs/beside.ts";
import { casesCalled, type EvalCase, NO_CASES } from "./cases.ts";
import { hasPassed, reportJson, reportText, trialText, type Variant } from "./report.ts";
import { type SkillChoice, skillChoice } from "./skills.ts";
import { trial } from "./trial.ts";

export interface Options {
  model?: string[];
  skill?: string[];
  repeat: number;
  json?: boolean;
}

interface Planned {
  one: EvalCase;
  variant: Variant;
  replayed: Replayed[];
}

/** `samovar eval`. False if any trial failed. */
export async function evaluate(beside: Beside, names: string[], options: Options): Promise<boolean> {
  const models = [...new Set(options.model?.map((model) => model.trim()))];
  const skills = [...new Set(options.skill)].map((typed) => skillChoice(beside, typed));
  const cases = casesOf(await casesCalled(beside, names), skills);
  const newTab = liveModel(beside, "eval", models);
  const variants = (models.length > 0 ? models : [undefined]).flatMap((model) =>
    (skills.length > 0 ? skills : [undefined]).map((skill): Variant => {
      const label = [model, skill?.label].filter(Boolean).join(", ") || "as set up";
      return { label, model, skill, trials: [] };
    }),
  );

  // Every case is replayed first, so that a version that does not exist is found before anything is spent.
  const planned: Planned[] = [];
  for (const one of cases) {
    const entries: Planned[] = [];
    for (const variant of variants)
      entries.push({
        one,
        variant,
        replayed: await replay(beside, one.script, await variant.skill?.textFor(one.script)),
      });
    // Variants take turns, so that a provider's slow minute hits them alike.
    planned.push(...Array.from({ length: options.repeat }, () => entries).flat());
  }

  const judging = [];
  for (const { one, variant, replayed } of planned) {
    const judge = newTab();
    const result = await trial(one, replayed, variant.model, { own: newTab(), judge });
    variant.trials.push({ name: one.name, ...result });
    judging.push(await judge.spent());
    if (!options.json)
      beside.print(trialText(variants.length > 1 ? `${one.name} [${variant.label}]` : one.name, result));
  }

  if (options.json) beside.printJson(reportJson(variants, judging));
  else beside.print("", reportText(variants, judging));
  return variants.every(({ trials }) => trials.every(hasPassed));
}

/** With skills to compare, only the cases that use that skill. */
function casesOf(cases: EvalCase[], skills: SkillChoice[]): EvalCase[] {
  if (cases.length === 0) throw new SetupError(NO_CASES);
  const [name, other] = new Set(skills.map((skill) => skill.name));
  if (other) throw new SetupError(`--skill compares versions of one skill, and these are ${name} and ${other}.`);
  const using = cases.filter(({ script }) => !name || script.first.origin.skill === name);
  if (using.length > 0) return using;
  throw new SetupError(`No case uses the skill ${name}. Find a run with samovar runs --name ${name}, and add it.`);
}
