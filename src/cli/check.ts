import { statSync } from "node:fs";
import type { Checked } from "../agents/library-check.ts";
import { checkFolder } from "../agents/library-check.ts";
import { SetupError } from "../core/errors.ts";
import { counted } from "./counted.ts";
import { SKILL_WORKFLOWS } from "./workflows.ts";

/** `samovar check`. It exits with 1 if anything is amiss, also in a file that loads. */
export function check(folder: string, { json }: { json?: boolean }): void {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    throw new SetupError(`${folder} is not a folder. Name one that holds skills/, personas/ or rules/.`);
  const files = checkFolder(folder, SKILL_WORKFLOWS);
  if (files.some(({ problems }) => problems.length > 0)) process.exitCode = 1;
  console.log(
    json
      ? JSON.stringify(files, null, 2)
      : files.length > 0
        ? report(files)
        : `${folder} holds no skills, personas or rules.`,
  );
}

function report(files: Checked[]): string {
  const faulty = files.filter(({ problems }) => problems.length > 0);
  const listed = faulty.map(({ kind, name, loaded, problems }) =>
    [`${kind} ${name} ${loaded ? "loads, with warnings" : "is skipped"}:`, ...problems].join("\n  "),
  );
  const skipped = faulty.filter(({ loaded }) => !loaded).length;
  const found = faulty.length > 0 ? `${skipped} skipped, ${faulty.length - skipped} with warnings` : "no problems";
  return [...listed, `Checked ${counted(files.length, "file")}: ${found}.`].join("\n");
}
