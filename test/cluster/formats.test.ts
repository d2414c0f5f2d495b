import { readdirSync, readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { openPostgres } from "../../src/store/postgres/store.ts";
import { expectToCarryOn } from "../formats/sequel.ts";
import { pgDump, psql, rowCountsAt } from "../support/postgres.ts";
import { tempPostgres } from "../support/store.ts";

const FOLDER = new URL("../formats/", import.meta.url);
const stored = (name) => readFileSync(new URL(name, FOLDER));
const FORMATS = readdirSync(FOLDER).flatMap((name) => /^postgres-(\d+)\.sql\.gz$/.exec(name)?.[1] ?? []);

it("has the first released format and the present one", () => {
  const present = psql(tempPostgres(), "select version from format").trim();
  expect(FORMATS, "Run npm run record-format").toEqual(expect.arrayContaining(["2", present]));
});

describe.each(FORMATS)("a database that record.ts left in format %s", (format) => {
  const recorded = JSON.parse(stored(`postgres-${format}.json`));
  function loaded() {
    const url = tempPostgres("");
    psql(url, gunzipSync(stored(`postgres-${format}.sql.gz`)).toString());
    return url;
  }

  it("opens with all its rows, and the tables of a new one", async () => {
    const [old, fresh] = [loaded(), tempPostgres()];
    await (await openPostgres(old)).close();
    const schemaOf = (url) => pgDump(url, "--schema-only", "--schema=samovar");
    expect(rowCountsAt(old)).toMatchObject(recorded.rows);
    expect(schemaOf(old)).toBe(schemaOf(fresh));
  });

  it("finishes what was under way, and answers from what it knew", () =>
    expectToCarryOn(recorded, { database: loaded() }));
});
