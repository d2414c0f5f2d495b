import { readdirSync } from "node:fs";
import { expect, it } from "vitest";
import { ALIASES } from "../../src/agents/skills/skill.ts";
import { wordsIn } from "../../src/core/words/index.ts";
import { testClock } from "../support/clock.ts";
import { scriptTable } from "../support/table.ts";
import { PLATFORMS, startTeam } from "../support/team.ts";
import { blocks, codeIn, PAGES, section } from "./pages.ts";

const KNOWN = [...Object.keys(wordsIn("en", "/", "").commands), ...ALIASES.keys(), ...readdirSync("skills")];

/** What else the docs write with a slash. */
const NO_COMMANDS = [
  ...["name", "samovar", "quit", "release-notes"],
  ...["newbot", "setprivacy", "invite"],
  ...["healthz", "metrics", "tmp", "usr", "proc", "workspace"],
];

const commandsIn = (node) => codeIn(node).flatMap((code) => /^\/([a-z-]+)(?: |$)/.exec(code)?.[1] ?? []);

it("lists every chat command, second name and shipped skill, and no other", () => {
  expect(new Set(commandsIn(section("docs/commands.md#chat-commands")))).toEqual(new Set(KNOWN));
});

it("mentions no command that the bot lacks", () => {
  expect(PAGES.flatMap(commandsIn).filter((name) => ![...KNOWN, ...NO_COMMANDS].includes(name))).toEqual([]);
});

/** For each example, what shows that the bot has understood it. It is 10:00 on Monday, 9 March 2026. */
const ANSWERS = {
  "/budget day 5m $20": /5,000,000 tokens, \$20/,
  "/budget person 500k": /500,000 tokens, \$8/,
  "/budget Max $2": /^Budgets/,
  "/budget here 200k": /200,000 tokens/,
  "/budget here default": /2,000,000 tokens/,

  "/remember decision: we ship on 3 March": /decision \(#\w+\): we ship/,
  "/remember wifi name: Samovar-5G": /\(#\w+\): wifi name/,
  "/remember the freeze holds until 1 April": /2026-04-01/,
  "/postmortem problem: checkout was down; root cause: a full disk; confidence: high; status: fixed; fix: logs now rotate":
    /Root cause: a full disk\n/,

  "/personas": /sceptic/,
  "/personas add Lawyer: You think in liabilities.": /\/ask lawyer/,
  "/personas remove Lawyer": /Lawyer is removed/,

  "/roundtable Postgres or SQLite?": /Postgres: Sceptic/,
  "/roundtable with finance, sceptic: renew the Acme contract? https://example.com/terms": /SQLite: Finance\n/,
  "/ask sceptic will this plan work?": /^Sceptic/,

  "/rules": /adopted-facts/,
  "/rules add outage on: message; keyword: outage; do: notify; to: Ira; text: Someone reports an outage.": /in force/,
  "/rules off outage": /outage \(off\)/,
  "/rules remove outage": /^Rules\s+• adopted-facts/,

  "/remind in 20 minutes call Olga": /call Olga.*10:20/s,
  "/remind @Lin Friday 3pm send the deck": /Lin.*: send the deck.*2026-03-13 15:00/s,
  "/schedule weekdays at 9 digest": /digest.*2026-03-10 09:00/s,
  "/schedule 每周五下午五点 digest": /digest.*2026-03-13 17:00/s,
  "/schedule 0 8 1 * * read https://example.com/prices and list what changed": /what changed.*2026-04-01 08:00/s,
  "/digest": /2026-03-08 10:00/,
  "/digest last 3 days of Berlin, Sales": /2026-03-06 10:00/,
  "/digest since Monday": /2026-03-09 00:00/,
  "/schedule weekdays at 9 digest of Berlin with preview": /with preview.*2026-03-10 09:00/s,
  "/goal fix the parser until the tests pass without changing the tests": /: fix the parser\n.*node --test/,
  "/goal write build.sh until `sh build.sh && test -f out.html` passes": /: sh build.sh && test -f out.html\n/,
  "/loop 30m for 8h is https://example.com/status all green?": /up to 16 times/,

  "/sprint a one-page launch announcement for our customers": /▶ Plan/,
  "/sprint compare the three cheapest EU mail providers": /▶ Plan/,
  "/sprint make the failing test pass": /▶ Plan/,
};

it("gives only examples that the bot understands", async () => {
  const examples = blocks("text").flatMap(({ text }) => text.split("\n").filter((line) => line.startsWith("/")));
  expect(new Set(examples)).toEqual(new Set(Object.keys(ANSWERS)));

  const clock = testClock();
  clock.jump(Date.parse("2026-03-09T10:00Z") - clock.now());
  const lookup = () => Promise.reject(new Error("The examples' hosts are not to be reached."));
  const team = await startTeam(PLATFORMS.Telegram, { clock, extras: { lookup } });
  scriptTable(team.model);
  for (const title of ["Berlin", "Sales"]) await team.newGroup(title, [team.ira], "open");
  for (const colleague of [team.max, team.lin]) await team.inGroup(colleague, "/help");

  for (const example of examples) {
    const posts = await team.say(team.ira, team.group, example);
    expect.soft(posts.map(({ text }) => text).join("\n"), example).toMatch(ANSWERS[example]);
  }
});
