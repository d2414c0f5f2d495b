import { urlsIn } from "../../agents/pages.ts";
import type { Specialist } from "../../agents/personas.ts";
import { glimpse } from "../../core/text.ts";
import type { Words } from "../../core/words/index.ts";
import { isText } from "../../tools/workspace/files.ts";
import { runSandboxed } from "../../tools/workspace/sandbox.ts";
import type { Workspace } from "../../tools/workspace/workspace.ts";
import type { WorkFile } from "./files.ts";
import { allFiles, madeIn } from "./files.ts";
import { CHECKS, type Defect, type Job, type Sprint, specialistFor } from "./state.ts";

const PLACEHOLDER =
  /\b(?:TODO|TBD|FIXME|XXX)\b|[Ll]orem ipsum|[[<](?:[Ii]nsert|INSERT|[Yy]our|YOUR|[Pp]laceholder) [^\]>\n]{1,40}[\]>](?!\()|待补充|待填写/;
/** Some runners find nothing to run and still exit with 0. Node counts a file without tests as one that passed. */
export function ranNoTests(output: string): boolean {
  const passed = [...output.matchAll(/^\s*(?:ok \d+ -|✔) (.+)/gm)].map(([, name = ""]) => name);
  const onlyFiles = passed.length > 0 && passed.every((name) => /\.[cm]?[jt]s( \(.*)?$/.test(name));
  return onlyFiles || /^\W*(?:tests|pass) 0$|no tests (?:ran|found)|^Ran 0 tests/im.test(output);
}

const bare = (url: string): string => url.replace(/#.*/, "").replace(/\/$/, "");

/** What code can find out about an artifact. Nothing that it finds can be outvoted. */
export async function runChecks(
  workspace: Workspace,
  signal: AbortSignal,
  { sprint: say }: Words,
  sprint: Sprint,
  built: Job[],
): Promise<{ defects: Defect[]; passed: Specialist["gates"] }> {
  const makers = built.map((job) => specialistFor(sprint, job));
  const made = await madeIn(workspace, sprint.given);
  const texts = made.filter(({ bytes }) => isText(bytes));
  const fault = (file: string, problem: string): Defect => ({ by: [CHECKS], severity: "major", file, problem });
  /** A file that the asker sent may have had its placeholders and links before. */
  const inNewFiles = (find: (text: string) => string[]): Defect[] =>
    texts
      .filter(({ path }) => !(path in sprint.given))
      .flatMap(({ path, bytes }: WorkFile) =>
        find(bytes.toString())
          .slice(0, 3)
          .map((problem) => fault(path, problem)),
      );

  const gates: Record<Specialist["gates"][number], () => Promise<Defect[]>> = {
    async tests() {
      const defects = [];
      for (const command of new Set(
        makers.filter((one) => one.gates.includes("tests")).map(({ testCommand }) => testCommand),
      )) {
        const outcome = await runSandboxed(workspace, command, { signal });
        if (!outcome.ran) defects.push(fault("", say.untested(outcome.why)));
        else if (outcome.exit !== 0) defects.push(fault("", `${say.testsFail(command)}\n${outcome.output}`));
        else if (ranNoTests(outcome.output)) defects.push(fault("", say.noTests(command)));
      }
      return defects;
    },
    placeholders: async () =>
      inNewFiles((text) =>
        text
          .split("\n")
          .filter((line) => PLACEHOLDER.test(line))
          .map((line) => say.placeholder(glimpse(line.trim(), 80))),
      ),
    async sources() {
      const sent = (await allFiles(workspace)).filter(({ path, bytes }) => path in sprint.given && isText(bytes));
      const known = new Set([...sprint.fetched, ...sent.flatMap(({ bytes }) => urlsIn(bytes.toString()))].map(bare));
      const unread = inNewFiles((text) =>
        urlsIn(text)
          .filter((url) => !known.has(bare(url)))
          .map(say.notFetched),
      );
      const citesNothing = sent.length === 0 && texts.every(({ bytes }) => urlsIn(bytes.toString()).length === 0);
      return citesNothing ? [fault("", say.noSources)] : unread;
    },
  };

  const present = (await allFiles(workspace)).filter(({ bytes }) => bytes.length > 0).map(({ path }) => path);
  const missing = built
    .flatMap(({ files }) => files)
    .filter((path) => !present.some((one) => one === path || one.startsWith(path.replace(/\/?$/, "/"))));
  const defects = [...new Set(missing)].map((path) => fault(path, say.missing));
  const passed: Specialist["gates"] = [];
  for (const gate of new Set(makers.flatMap((maker) => maker.gates))) {
    const found = await gates[gate]();
    defects.push(...found);
    if (found.length === 0) passed.push(gate);
  }
  return { defects, passed };
}
