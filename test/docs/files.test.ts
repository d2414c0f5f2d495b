import { expect, it } from "vitest";
import { checkFolder } from "../../src/agents/library-check.ts";
import { SKILL_WORKFLOWS } from "../../src/cli/workflows.ts";
import { writeFiles } from "../support/skills.ts";
import { tempFolder } from "../support/store.ts";
import { PAGES, textOf } from "./pages.ts";

/** Each example stands under its path in the data folder. */
const examples = PAGES.flatMap(({ children }) =>
  children.flatMap((node, at) =>
    node.lang === "markdown" ? [[textOf(children[at - 1]).slice(0, -1), node.value]] : [],
  ),
);

it("shows skills, personas, specialists and rules that load with no problem", () => {
  const home = tempFolder();
  writeFiles(home, Object.fromEntries(examples));
  const checked = checkFolder(home, SKILL_WORKFLOWS);
  expect(checked.flatMap(({ problems }) => problems)).toEqual([]);
  expect(checked.filter(({ loaded }) => loaded)).toHaveLength(examples.length);
  expect(new Set(checked.map(({ kind }) => kind))).toEqual(new Set(["skill", "persona", "specialist", "rule"]));
});
