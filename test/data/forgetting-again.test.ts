import { appendFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { expect, it } from "vitest";
import { DAY } from "../../src/core/clock.ts";
import { tokensOf } from "../../src/memory/search/tokens.ts";
import { backUp } from "../../src/store/backup.ts";
import { restore } from "../support/data.ts";
import { acquaintedTeam, bytesOf } from "../support/memory.ts";
import { tempFolder } from "../support/store.ts";

async function backupOf({ home }) {
  const file = join(tempFolder(), "copy.db");
  await backUp(home, file);
  return file;
}

async function forget(team, person, room, what) {
  let [card] = await team.say(person, room, `/forget ${what}`);
  while (card.buttons.length > 0) card = await team.click(person, card, card.buttons[0]);
}

/** Max has a fact forgotten after the backup, and Lin everything. */
async function regretful() {
  const team = await acquaintedTeam();
  const { max, lin, group } = team;
  await team.inGroup(max, "/remember the office plant is a ficus");
  await team.inGroup(max, "/remember the vault word is quokka");
  team.model.on("vault", "It is quokka.");
  await team.inGroup(team.ira, "@bot what is the vault word?");
  await team.say(lin, group, "my dog is called Zanzibar");
  const file = await backupOf(team);
  await forget(team, max, group, "vault word is");
  await forget(team, lin, lin, "everything");
  await team.stop();
  expect(readFileSync(file, "latin1")).toMatch(/quokka.*Zanzibar|Zanzibar.*quokka/s);
  return { team, file };
}

it("forgets again what was forgotten since the backup, though the database is destroyed", async () => {
  const { team, file } = await regretful();
  writeFileSync(join(team.home, "samovar.db"), "ruined");
  expect(await restore(file, team.home)).toContain("forgotten since the backup: 2 requests");
  expect(bytesOf(team.home)).not.toMatch(/quokka|zanzibar/);
  expect(readFileSync(join(team.home, "forgotten.jsonl"), "utf8")).not.toMatch(/quokka|vault|zanzibar/i);
  expect(team.query("select name from people where forgotten_at is not null")).toEqual([{ name: "Lin" }]);
  await team.start();
  expect(await team.inGroup(team.max, "/search office plant")).toContain("ficus");
});

it("leaves alone what someone said after being forgotten, and carries the ledger to a new folder", async () => {
  const { team, file: older } = await regretful();
  await team.start();
  await team.say(team.lin, team.group, "my new cat is called Marmalade");
  const [newer, elsewhere] = [await backupOf(team), tempFolder()];
  expect(await restore(newer, elsewhere)).not.toContain("Forgot");
  expect(bytesOf(elsewhere)).toContain("marmalade");
  await restore(older, elsewhere);
  expect(bytesOf(elsewhere)).not.toMatch(/quokka|zanzibar/);
});

it("keeps the place of a message that came and went after the backup, and reads past a torn line", async () => {
  const team = await acquaintedTeam();
  const file = await backupOf(team);
  appendFileSync(join(team.home, "forgotten.jsonl"), '\n{"id":"cut sh');
  const said = await team.send(team.max, team.group, "the vault word is quokka");
  await team.say(team.max, team.group, "/forget", { replyTo: said });
  await team.stop();
  expect(await restore(file, team.home)).toContain("Could not read 1 line");
  expect(team.query("select post from tombstones")).toContainEqual({ post: said.id });
});

it("deletes what a restore set aside after 30 days", async () => {
  const team = await acquaintedTeam();
  const file = await backupOf(team);
  await team.stop();
  await restore(file, team.home);
  const aside = join(
    team.home,
    readdirSync(team.home).find((name) => name.startsWith("before-restore")),
  );
  await team.start();
  await team.pass(29 * DAY);
  expect(existsSync(join(aside, "samovar.db"))).toBe(true);
  await team.pass(2 * DAY);
  expect(existsSync(aside)).toBe(false);
});

it("leaves no token of a forgotten word in an index that was being merged, nor in a restored one", async () => {
  const team = await acquaintedTeam();
  await team.say(team.lin, team.group, "Zanzibar");
  await team.stop();
  const sqlite = new Sqlite(join(team.home, "samovar.db"));
  sqlite.pragma("secure_delete = ON");
  const later = Array.from({ length: 3000 }, (_, n) => `zz${n}`).join(" ");
  sqlite.prepare("insert into search_words(rowid, words) values (1000000, ?)").run(later);
  // This uses up every segment but the last, and stops short of the end.
  sqlite.exec("insert into search_words(search_words, rank) values ('merge', -1)");
  sqlite.close();
  const hash = tokensOf(1, " zanzibar ").slice(2);
  const file = await backupOf(team);
  expect(bytesOf(team.home)).toContain(hash);

  await team.start();
  await forget(team, team.lin, team.lin, "everything");
  await team.stop();
  expect(bytesOf(team.home).includes(hash)).toBe(false);
  writeFileSync(join(team.home, "samovar.db"), "ruined");
  await restore(file, team.home);
  expect(bytesOf(team.home).includes(hash)).toBe(false);
});
