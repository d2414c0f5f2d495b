import { z } from "zod";
import type { Equipped } from "../../agents/loop/toolbox.ts";
import type { Specialist } from "../../agents/personas.ts";
import { assign, instructionsOf } from "../../agents/specialist.ts";
import { mapInTurn } from "../../core/lists.ts";
import { outside } from "../../core/outside.ts";
import { glimpse } from "../../core/text.ts";
import { recordFailure } from "../../memory/learning/failures.ts";
import { mutualOverlap } from "../../memory/terms.ts";
import { promptText, simplePrompt } from "../../model/prompt.ts";
import type { Run, Step } from "../../runs/port.ts";
import { resultOf } from "../../runs/port.ts";
import { assignmentFor, criteriaText } from "./build.ts";
import { runChecks } from "./checks.ts";
import { allFiles, madeIn, shown } from "./files.ts";
import { absorb, contractText, type Defect, type Job, reviewersOf, type Sprint } from "./state.ts";

const MOST_SHOWN_TOKENS = 24_000;

const Verdict = z.object({
  findings: z
    .array(
      z.object({
        file: z.string(),
        problem: z.string().describe("What is wrong and where, in one or two sentences"),
        severity: z.enum(["minor", "major"]),
      }),
    )
    .max(6),
});
type Verdict = z.infer<typeof Verdict>;

const JUDGE =
  "Judge the work by your rubric alone, in the language of its goal. A finding is major only if a criterion is not met, or the asker could not use the work as it is. If you find nothing, report nothing.";
const GATHER =
  "Do not take this work at its word. Gather your own evidence with your tools, and then say in under 200 words what you tried and what you saw.";

/** Checks by code, and then every reviewer at once. None of them sees what the makers said or thought. Fills in `sprint`. */
export async function review(equipped: Equipped, run: Run, sprint: Sprint, built: Job[]): Promise<void> {
  const { db, model, voices, workspaces } = equipped;
  const workspace = workspaces.open(sprint.workspace);
  const { words } = await voices.scene(db, run.origin);
  const checked = await run.step("check", (step) => runChecks(workspace, step.signal, words, sprint, built));
  const artifact = await run.step("read the work", async () =>
    shown(await madeIn(workspace, sprint.given), Math.min(MOST_SHOWN_TOKENS, model.contextTokens("strong") / 2)),
  );
  const told = [`It is accepted when:\n${criteriaText(built)}`, `The work:\n${artifact.text}`];

  const verdicts = await hearReviewers(equipped, run, sprint, told);

  const found = [...verdicts].flatMap(([{ name }, verdict]) =>
    (verdict?.findings ?? []).map((finding): Defect => ({ ...finding, by: [name] })),
  );
  const names = (answered: boolean): string[] =>
    reviewersOf(sprint.team)
      .filter((one) => Boolean(verdicts.get(one)) === answered)
      .map(({ name }) => name);
  sprint.defects = [...checked.defects, ...merged(found)];
  const major = sprint.defects.filter(({ severity }) => severity === "major");
  sprint.seen.push(...major);
  if (major.length > 0) await run.step("record the failures", () => recordDefects(equipped, run, sprint, major));
  sprint.review = { reviewers: names(true), absent: names(false), passed: checked.passed, partly: artifact.partly };
}

/** Reviewers with tools gather evidence while the others read. One that gave no verdict has undefined. */
async function hearReviewers(
  equipped: Equipped,
  run: Run,
  sprint: Sprint,
  told: string[],
): Promise<Map<Specialist, Verdict | undefined>> {
  const { model, library, workspaces } = equipped;
  const judge = (step: Step, reviewer: Specialist, evidence?: string) =>
    model.structured(step, {
      name: "review",
      schema: Verdict,
      tier: reviewer.tier,
      model: reviewer.model,
      maxTokens: 900,
      messages: simplePrompt(
        `${instructionsOf(library, reviewer, sprint.rules)}\n\n${JUDGE}`,
        promptText(
          contractText(sprint),
          ...told,
          evidence && `What you saw for yourself:\n${outside("evidence", evidence)}`,
        ),
      ),
    });

  const readers = reviewersOf(sprint.team).filter(({ tools }) => tools.length === 0);
  const gatherers = reviewersOf(sprint.team).filter(({ tools }) => tools.length > 0);
  const gathering = await mapInTurn(gatherers, (reviewer) => beginGathering(equipped, run, sprint, reviewer, told));
  const read = await run.parallel("review", readers, (reviewer, step) => judge(step, reviewer));
  const verdicts = new Map(readers.map((reviewer, index) => [reviewer, resultOf(read[index])]));
  for (const { reviewer, copy, result } of gathering) {
    const gathered = await result();
    absorb(sprint, { ...gathered, fetched: [] });
    const [settled] = await run.parallel("review with evidence", [gathered.said], async (evidence, step) => {
      await workspaces.remove(copy);
      return evidence === undefined ? undefined : judge(step, reviewer, evidence);
    });
    verdicts.set(reviewer, resultOf(settled));
  }
  return verdicts;
}

/** The reviewer works on a copy, so that nothing it tries can change what was checked. */
async function beginGathering(
  { workspaces }: Equipped,
  run: Run,
  sprint: Sprint,
  reviewer: Specialist,
  told: string[],
) {
  const copy = `${sprint.workspace} ${reviewer.id}`;
  await run.step("copy the work", async () => {
    await workspaces.remove(copy);
    const files = await allFiles(workspaces.open(sprint.workspace));
    for (const { path, bytes } of files) await workspaces.open(copy).write(path, bytes);
  });
  const given = assignmentFor(sprint, reviewer, ...told, GATHER);
  const exposure = { ...sprint.exposure, outside: true, links: [...sprint.exposure.links, ...sprint.fetched] };
  return { reviewer, copy, result: await assign(run, { ...given, workspace: copy, exposure }) };
}

/** One finding for each problem, as grave as anyone thought it, the gravest and most seconded first. */
function merged(found: Defect[]): Defect[] {
  const kept: Defect[] = [];
  for (const defect of found.filter(({ problem }) => problem.trim())) {
    const same = kept.find(
      ({ file, problem }) => file === defect.file && mutualOverlap(problem, defect.problem) >= 0.6,
    );
    if (!same) kept.push(defect);
    else
      Object.assign(same, {
        by: [...new Set([...same.by, ...defect.by])],
        severity: same.severity === "major" ? "major" : defect.severity,
      });
  }
  const weight = ({ severity, by }: Defect): number => (severity === "major" ? 100 : 0) + by.length;
  return kept.sort((one, other) => weight(other) - weight(one));
}

/** Each reviewer has a rubric of its own, so failures are alike if the same one finds them. */
const recordDefects = (equipped: Equipped, run: Run, sprint: Sprint, defects: Defect[]): Promise<void> =>
  equipped.db.atomically(async (tx) => {
    for (const { by, problem } of defects) {
      const [reviewer] = by;
      const text = `Goal: ${glimpse(sprint.contract.goal, 300)}\nFound by ${reviewer}: ${glimpse(problem, 500)}`;
      const mishap = { id: `${run.id} ${reviewer}`, by: "reviewer", kind: `review by ${reviewer}`, text } as const;
      await recordFailure(equipped, tx, run.origin, mishap, sprint.sources);
    }
  });
