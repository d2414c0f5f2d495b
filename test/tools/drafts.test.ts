import { randomUUID } from "node:crypto";
import { expect, it } from "vitest";
import { workspaces } from "../../src/tools/workspace/workspace.ts";
import { writeFiles } from "../support/skills.ts";
import { tempFolder } from "../support/store.ts";

it("does not list what a kill has left of a write", async () => {
  const workspace = workspaces(tempFolder()).open("run");
  writeFiles(await workspace.folder(), {
    [`.${randomUUID()}.tmp`]: "ha",
    [`docs/.${randomUUID()}.tmp`]: "ha",
    "own.tmp": "whole",
  });
  expect(await workspace.list()).toEqual([{ path: "own.tmp", bytes: 5 }]);
});
