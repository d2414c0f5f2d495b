import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { openBeside } from "../../src/cli/folder.ts";
import { newestFormat } from "../../src/store/format.ts";
import { rowCounts } from "../support/data.ts";
import { tempFolder } from "../support/store.ts";
import { query } from "../support/team.ts";
import { expectToCarryOn } from "./sequel.ts";

const stored = (name) => readFileSync(new URL(name, import.meta.url));
const FORMATS = readdirSync(new URL(".", import.meta.url)).flatMap((name) => /^(\d+)\.db\.gz$/.exec(name)?.[1] ?? []);

it("has the first released format and the present one", () =>
  expect(FORMATS, "Run npm run record-format").toEqual(expect.arrayContaining(["4", String(newestFormat())])));

describe.each(FORMATS)("a database that record.ts left in format %s", (format) => {
  const recorded = JSON.parse(stored(`${format}.json`));
  function unpacked() {
    const home = tempFolder();
    writeFileSync(join(home, "samovar.db"), gunzipSync(stored(`${format}.db.gz`)));
    return home;
  }

  it("opens with all its rows, and the tables of a new one", async () => {
    const [old, fresh] = [unpacked(), tempFolder()];
    for (const home of [old, fresh]) await (await openBeside({ home })).close();
    const schemaOf = (home) => query(home, "select name, sql from sqlite_master order by name");
    expect(rowCounts(old)).toMatchObject(recorded.rows);
    expect(schemaOf(old)).toEqual(schemaOf(fresh));
  });

  it("finishes what was under way, and answers from what it knew", () =>
    expectToCarryOn(recorded, { home: unpacked() }));
});
