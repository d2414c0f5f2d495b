import { Command } from "commander";
import { expect, it } from "vitest";
import { scripts } from "../../package.json";
import { blocks, codeIn, PAGES, rowsOf, section } from "./pages.ts";

const below = (command) => command.commands.flatMap((one) => [one, ...below(one)]);
const nameOf = (command) => (command.parent ? `${nameOf(command.parent)} ${command.name()}` : command.name());

const files = Object.values(import.meta.glob("../../src/cli/program/*.ts", { eager: true }));
const adders = files.flatMap(Object.entries).filter(([name]) => name.endsWith("Commands"));

/** The real command line, with nothing to do once it has read its arguments. */
function program() {
  const root = new Command("samovar").exitOverride().configureOutput({ writeErr() {} });
  for (const [, add] of adders) add(root);
  for (const command of below(root)) command.action(() => {});
  return root;
}

const shellLines = blocks("sh").flatMap(({ text }) => text.split("\n"));

it("lists every command with its flags, and no other", () => {
  const listed = rowsOf(section("docs/commands.md#command-line")).map(([usage, flags]) => [
    codeIn(usage)[0].replace(/ [[A-Z].*/, ""),
    new Set(codeIn(flags)),
  ]);
  const real = below(program()).map((one) => [nameOf(one), new Set(one.options.map(({ long }) => long))]);
  expect(Object.fromEntries(listed)).toEqual(Object.fromEntries(real));
});

it("gives only examples that the program accepts", async () => {
  const examples = shellLines.flatMap((line) => /^(?:\w+=\S+ |.*\| )?samovar ([^#<]+)/.exec(line)?.[1] ?? []);
  expect(examples).toContain("doctor");
  for (const example of examples) {
    const args = [...example.matchAll(/"([^"]*)"|\S+/g)].map(([word, quoted]) => quoted ?? word);
    await expect.soft(program().parseAsync(args, { from: "user" }), example).resolves.toBeDefined();
  }
});

it("mentions no command or npm script that is not there", () => {
  const mentions = [...PAGES.flatMap(codeIn), ...shellLines];
  const named = (pattern) => mentions.flatMap((code) => pattern.exec(code)?.[1] ?? []);
  const commands = program().commands.map((one) => one.name());
  expect(commands).toEqual(expect.arrayContaining(named(/^(?:npx )?samovar ([a-z]+)/)));
  expect(Object.keys(scripts)).toEqual(expect.arrayContaining(named(/\bnpm run ([\w:-]+)/)));
});
