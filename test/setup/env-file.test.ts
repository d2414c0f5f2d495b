import { lstatSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "dotenv";
import { expect, it } from "vitest";
import { rewrite, withValues } from "../../src/cli/setup/env-file.ts";
import { tempFolder } from "../support/store.ts";

it.each([
  ["a blank", "# The key.\nKEY=\nOTHER=1\n", "# The key.\nKEY=new\nOTHER=1\n"],
  ["a remark", 'export key = "o#ld"  # from Max\n', "export KEY=new  # from Max\n"],
  ["a blank with a remark", "KEY= # from Max\n", "KEY=new # from Max\n"],
  ["a repeat", "KEY=1\nKEY: 2\n", "KEY=new\nKEY=new\n"],
  ["a comment, and no last line end", "# KEY=old", "# KEY=old\nKEY=new\n"],
  ["Windows line ends", "\uFEFFKEY=old\r\nA=1\r\n", "\uFEFFKEY=new\r\nA=1\r\n"],
  ["a value of several lines", 'A="one\r\nKEY=two"\r\n', 'A="one\r\nKEY=two"\r\nKEY=new\r\n'],
])("sets a value in a file with %s", (_, before, after) => {
  expect(withValues(before, { KEY: "new" })).toBe(after);
});

it.each(["a#b", "two words", "it's", `"it's"`, "$& \\n"])("writes %s so that it is read back", (value) => {
  expect(parse(withValues("A=1\n", { A: value, B: value }))).toEqual({ A: value, B: value });
});

it("keeps an unset value as a comment", () => {
  expect(withValues("A=1\nB=\n", { A: undefined, B: undefined, C: undefined })).toBe("# A=1\nB=\n");
});

it("writes through a link", () => {
  const [link, target] = [".env", "kept-elsewhere"].map((name) => join(tempFolder(), name));
  writeFileSync(target, "A=1\n");
  symlinkSync(target, link);
  rewrite(link, (text) => `${text}B=2\n`);
  expect([lstatSync(link).isSymbolicLink(), readFileSync(target, "utf8")]).toEqual([true, "A=1\nB=2\n"]);
});
