import type { Equipped } from "../../agents/loop/toolbox.ts";
import type { Specialist } from "../../agents/personas.ts";
import { type Assignment, assign, type Report } from "../../agents/specialist.ts";
import { plainOf } from "../../core/markdown/write.ts";
import { outside } from "../../core/outside.ts";
import { clip } from "../../core/text.ts";
import type { Words } from "../../core/words/index.ts";
import { promptText } from "../../model/prompt.ts";
import type { Run, Step } from "../../runs/port.ts";
import { digestsOf, madeIn } from "./files.ts";
import { report } from "./progress.ts";
import { absorb, contractText, type Job, type Sprint, specialistFor } from "./state.ts";

const LONGEST_NOTE = 600;
const CLOSING = "Write the files with your tools. Then say in under 80 words what you made, and what you could not.";

export const assignmentFor = (sprint: Sprint, specialist: Specialist, ...brief: (string | false)[]): Assignment => ({
  specialist,
  workspace: sprint.workspace,
  rules: sprint.rules,
  sources: sprint.sources,
  exposure: sprint.exposure,
  brief: promptText(contractText(sprint), ...brief),
});

export const criteriaText = (jobs: Job[]): string =>
  jobs.flatMap(({ criteria }) => criteria.map((one) => `- ${one}`)).join("\n");

/** Does every task that can be done: those that wait for nothing side by side, and the others after them. */
export async function build(equipped: Equipped, run: Run, sprint: Sprint): Promise<void> {
  const parentsOf = ({ after }: Job): Job[] => after.flatMap((number) => sprint.jobs[number - 1] ?? []);
  for (;;) {
    const ready = sprint.jobs.filter(
      (job) => job.status === "pending" && parentsOf(job).every(({ status }) => status === "done"),
    );
    // Two tasks that write one file take turns, whatever the plan says.
    const wave = ready.filter(
      (job, index) => !ready.slice(0, index).some(({ files }) => files.some((path) => job.files.includes(path))),
    );
    if (wave.length === 0) break;
    for (const job of wave) job.status = "working";
    await report(equipped, run, sprint, "build");

    const asItWas = await run.step("note the files", () => digestsOf(equipped.workspaces.open(sprint.workspace)));
    const started = [];
    for (const job of wave) {
      const before = parentsOf(job).map(({ title, files, note }) => `${title} (${files.join(", ")}): ${note}`);
      const given = assignmentFor(
        sprint,
        specialistFor(sprint, job),
        `Your task: ${job.title}\nYour files: ${job.files.join(", ")}\nIt is accepted when:\n${criteriaText([job])}`,
        Object.keys(sprint.given).length > 0 && `The asker sent: ${clip(Object.keys(sprint.given).join(", "), 1000)}`,
        before.length > 0 && `Done before it:\n${outside("specialists", before.join("\n"))}`,
        CLOSING,
      );
      started.push({ job, result: await assign(run, given) });
    }
    for (const { job, result } of started) {
      const made = await result();
      absorb(sprint, made);
      Object.assign(
        job,
        await run.step("look at the work", (step) =>
          outcomeOf(equipped, step, { ...sprint, given: asItWas }, job, made),
        ),
      );
    }
  }
  for (const job of sprint.jobs) if (job.status === "pending") job.status = "blocked";
}

/** A specialist's word that it is done counts only if a file differs from what it was `given`. */
async function outcomeOf(
  { db, voices, workspaces }: Equipped,
  step: Step,
  sprint: Sprint,
  { files }: Job,
  { said, stopped }: Report,
): Promise<Pick<Job, "status" | "note">> {
  const { words } = await voices.scene(db, step.origin);
  if (said === undefined) return { status: "failed", note: whyStopped(words, stopped) };
  const paths = (await madeIn(workspaces.open(sprint.workspace), sprint.given)).map(({ path }) => path);
  const planned = sprint.jobs.flatMap((job) => job.files);
  const hasFiles = paths.some((path) => files.includes(path) || !planned.includes(path));
  return hasFiles
    ? { status: "done", note: clip(said, LONGEST_NOTE) }
    : { status: "failed", note: `${words.sprint.madeNothing} ${clip(said, 200)}` };
}

export const whyStopped = (words: Words, stopped: Report["stopped"]): string =>
  !stopped || stopped === "limit" ? words.sprint.atLimit : plainOf(words.trouble(stopped));

/** The maker of the first file that is faulted fixes everything, so that no two fixes collide. */
export async function fix(run: Run, sprint: Sprint, built: Job[]): Promise<void> {
  const [job = built[0]] = sprint.defects.flatMap(({ file }) => built.filter(({ files }) => files.includes(file)));
  if (!job) return;
  const listed = sprint.defects.map(({ severity, file, problem }) => `- (${severity}) ${file}: ${problem}`).join("\n");
  const brief = [
    `The work in ${built.flatMap(({ files }) => files).join(", ")} is accepted when:\n${criteriaText(built)}`,
    `Its review found:\n${outside("review", listed)}`,
    `Fix the major findings, and the minor ones where that is easy. Never weaken a test to make it pass. ${CLOSING}`,
  ];
  const given = assignmentFor(sprint, specialistFor(sprint, job), ...brief);
  absorb(sprint, await (await assign(run, { ...given, exposure: { ...given.exposure, outside: true } }))());
  sprint.fixes++;
}
