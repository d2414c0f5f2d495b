import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { readEnv } from "../../src/cli/environment.ts";
import { readSettings, SettingsFile } from "../../src/cli/settings.ts";
import { PRESETS } from "../../src/model/presets.ts";
import { writeFiles } from "../support/skills.ts";
import { tempFolder } from "../support/store.ts";
import { all, blocks, codeIn, PAGES, rowsOf, section, textOf } from "./pages.ts";

const VARIABLE = /\b(?:SAMOVAR|OPENAI|TELEGRAM|SLACK|DATABASE)_[A-Z_]+\b/g;
const WITH_MODEL = { OPENAI_API_KEY: "sk-example", SAMOVAR_MODEL: "some-model" };

const examplesOf = (lang, file) => blocks(lang).filter(({ text }) => text.startsWith(`# ${file}`));

describe("the environment", () => {
  const rows = rowsOf(section("docs/settings.md#environment"));
  const listed = rows.map(([name]) => textOf(name));

  it("is listed as the program reads it", () => {
    const read = new Set();
    const watched = (env, name) => read.add(name) && env[name];
    readSettings(new Proxy({ ...WITH_MODEL, SAMOVAR_HOME: tempFolder() }, { get: watched }));
    expect(new Set(listed)).toEqual(read);
  });

  it("is all in .env.example", () => {
    const names = [...readFileSync(".env.example", "utf8").matchAll(/^(?:# )?([A-Z_]+)=/gm)].map(([, name]) => name);
    expect(names.toSorted()).toEqual(listed.toSorted());
  });

  it("has no other variable on any page", () => {
    const mentioned = PAGES.flatMap(codeIn).flatMap((code) => code.match(VARIABLE) ?? []);
    expect(listed).toEqual(expect.arrayContaining(mentioned));
  });

  it("has the defaults that are listed", () => {
    const defaults = rows.flatMap(([name, usual]) => codeIn(usual).map((value) => [textOf(name), value]));
    expect(defaults).toContainEqual(["SAMOVAR_PORT", expect.any(String)]);
    for (const [name, value] of defaults)
      expect
        .soft(readSettings({ ...WITH_MODEL, [name]: WITH_MODEL[value] ?? value }), name)
        .toEqual(readSettings(WITH_MODEL));
  });

  it.each(examplesOf("sh", ".env"))("can be set as at $at", ({ text }) => {
    const home = tempFolder();
    const providers = examplesOf("yaml", "samovar.yaml").find((one) => one.text.includes("providers:"));
    writeFiles(home, { ".env": text, "samovar.yaml": providers.text });
    const env = readEnv(home, { SAMOVAR_HOME: home });
    expect(listed).toEqual(expect.arrayContaining(Object.keys(env)));
    expect(() => readSettings({ ...WITH_MODEL, ...env })).not.toThrow();
  });
});

describe("samovar.yaml", () => {
  const schemas = z.toJSONSchema(SettingsFile, { io: "input", unrepresentable: "any" }).properties;
  const rows = rowsOf(section("docs/settings.md#samovaryaml"));

  /** The names of the keys at any depth. */
  const keysOf = (schema) =>
    typeof schema === "object" && schema
      ? [...Object.keys(schema.properties ?? {}), ...Object.values(schema).flatMap(keysOf)]
      : [];

  it("has the entries that are listed", () => {
    expect(rows.map(([key]) => textOf(key)).toSorted()).toEqual(Object.keys(schemas).toSorted());
  });

  it.each(rows.map(([key, where]) => [textOf(key), where]))("has the keys of %s where the list leads", (key, where) => {
    const text = { children: all(where, "link").map(({ url }) => section(`docs/${url}`)) };
    const names = (node) => codeIn(node).flatMap((code) => code.split("."));
    const inExamples = all(text, "code").flatMap(({ value }) => value.match(/\w+(?=:)/g) ?? []);
    expect([...names(text), ...inExamples]).toEqual(expect.arrayContaining(keysOf(schemas[key])));

    const tables = all(text, "table").filter((table) => /^(Key|Optional)/.test(textOf(table)));
    const tabled = tables.flatMap(rowsOf).flatMap(([first]) => names(first));
    expect(keysOf(schemas[key])).toEqual(expect.arrayContaining(tabled));
  });

  it.each(examplesOf("yaml", "samovar.yaml"))("can be written as at $at", ({ text }) => {
    const home = tempFolder();
    const without = readSettings({ SAMOVAR_HOME: home });
    writeFiles(home, { "samovar.yaml": text });
    expect(readSettings({ SAMOVAR_HOME: home })).not.toEqual(without);
  });

  it("is told from other YAML by an example's first line", () => {
    expect(blocks("yaml").filter(({ text }) => !/^# \S+\.ya?ml\n/.test(text))).toEqual([]);
  });
});

it("gives each preset's address and values", () => {
  const [addresses, values] = all(section("docs/models.md#presets"), "table");
  expect(rowsOf(addresses).map(([name, address]) => [textOf(name), codeIn(address)[0]])).toEqual(
    PRESETS.map(({ name, home }) => [name, home?.baseUrl]),
  );
  const heads = values.children[0].children.map(codeIn);
  for (const { name, quirks } of PRESETS) {
    const column = heads.findIndex((names) => names.includes(name));
    const shown = rowsOf(values).map((row) => [textOf(row[0]), textOf(row[column])]);
    expect(shown, name).toEqual(Object.entries(quirks).map(([key, value]) => [key, String(value)]));
  }
});
