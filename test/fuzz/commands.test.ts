import fc from "fast-check";
import { expect, it } from "vitest";
import { wordsIn } from "../../src/core/words/index.ts";
import { startTeam } from "../support/team.ts";
import { among, PATIENCE, runs, soup } from "./support.ts";

const COMMANDS = [...Object.keys(wordsIn("en", "/", "").commands), "digest", "loop", "standup"];
const args = soup(
  among(`add|remove|delete|set|show|list|history|restore|off|on|all|me|to|for|until|every|here|day|team|reader|default
    language|timezone|retention|Max|@Max|Launch|telegram:1|#a1bcd|0|1|-1|1e99|99999999999999999999|1.5|$5|30m|9999d|:|;|,|?
    on: message;|pattern: (;|keyword: x;|do: notify;|text:|tomorrow|2026-02-30|[x](y)|<b>|'|%|明天`),
  " ",
  4,
);

it("answers every command, whatever follows it", PATIENCE, async () => {
  const team = await startTeam();
  const { numRuns, seed } = runs(COMMANDS.length);
  // The bot remembers earlier commands, so a failure cannot be shrunk.
  for (const [index, typed] of fc.sample(args, { numRuns, seed }).entries()) {
    const text = `/${COMMANDS[index % COMMANDS.length]} ${typed}`;
    const posts = await team.say(team.ira, index % 5 < 2 ? team.group : team.ira, text);
    expect(
      team.logLines.filter((line) => line.includes('"kind":"bug"')),
      text,
    ).toEqual([]);
    expect(posts, text).not.toEqual([]);
  }
});
