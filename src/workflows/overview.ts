import type { Equipped } from "../agents/loop/toolbox.ts";
import type { Happening } from "../core/happening.ts";
import { glimpse } from "../core/text.ts";
import type { Workflow } from "../runs/port.ts";

const OVERVIEW = "OVERVIEW.md";
const HEADING = "# What this workspace holds";
const MOST_LISTED = 200;

/** Lists a workspace's files with their first lines, for whoever works there next. It needs no model. */
export const overview =
  ({ workspaces }: Equipped): Workflow<{ about?: Happening }> =>
  (run, { about }) =>
    run.step("list the files", async () => {
      if (!about?.workspace || !(await workspaces.exists(about.workspace))) return;
      const workspace = workspaces.open(about.workspace);
      const textOf = (path: string): Promise<string> => workspace.read(path).catch(() => "");
      // A file of that name that someone else wrote is theirs.
      if (!((await textOf(OVERVIEW)) || HEADING).startsWith(HEADING)) return;
      const listed = [];
      for (const { path, bytes } of (await workspace.list())
        .filter((file) => file.path !== OVERVIEW)
        .slice(0, MOST_LISTED)) {
        listed.push(
          `- ${path} (${bytes} bytes): ${glimpse((await textOf(path)).trimStart().split("\n", 1)[0] ?? "", 100)}`,
        );
      }
      await workspace.write(OVERVIEW, `${HEADING}\n\n${listed.join("\n")}\n`);
    });

export const isOverview = (path: string, bytes: Buffer): boolean =>
  path === OVERVIEW && bytes.subarray(0, HEADING.length).toString() === HEADING;
