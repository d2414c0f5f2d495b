import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { SAMOVAR, spawnNode } from "../support/child.ts";
import { tempFolder } from "../support/store.ts";
import { startTeam } from "../support/team.ts";

const LINES = [
  { chat: "conv-1", id: "D1:3", author: "Ira", time: "2024-05-08T13:57:00.000Z", text: "周四评审合同条款" },
  {
    chat: "conv-1",
    id: "D1:4",
    author: "Max",
    time: "2024-05-08T13:58:00.000Z",
    text: "The venue\u001b[2J is\nbooked",
  },
  { chat: "conv-2", id: "D1:3", author: "Lin", time: "2024-05-09T10:00:00.000Z", text: "Another venue" },
];

function samovar(env, args, input = "") {
  const child = spawnNode([SAMOVAR, ...args], { cwd: env.SAMOVAR_HOME, env: { SAMOVAR_TIMEZONE: "UTC", ...env } });
  child.stdin.end(input);
  return child.exited;
}

async function imported() {
  const env = { SAMOVAR_HOME: tempFolder() };
  writeFileSync(join(env.SAMOVAR_HOME, "talk.jsonl"), LINES.map((line) => JSON.stringify(line)).join("\n"));
  await samovar(env, ["import", "talk.jsonl"]);
  return (args, input = "") => samovar(env, ["search", ...args], input);
}

it("prints one array for each line of input, with the source's own ids", async () => {
  const search = await imported();
  const { stdout } = await search(["--chat", "conv-1", "--json"], '合同\r\n\n"NEAR(\nvenue');
  expect(stdout.trim().split("\n").map(JSON.parse)).toMatchObject([[LINES[0]], [], [], [LINES[1]]]);
});

it("searches every chat without --chat, and prints a line for each hit", async () => {
  const search = await imported();
  expect((await search(["venue"])).stdout.trim().split("\n").sort()).toEqual([
    "2024-05-08 13:58  conv-1 D1:4  Max: The venue [2J is booked",
    "2024-05-09 10:00  conv-2 D1:3  Lin: Another venue",
  ]);
  expect(JSON.parse((await search(["venue", "--limit", "1", "--json"])).stdout)).toHaveLength(1);
});

it("says what to do about an unknown chat or a missing database", async () => {
  const search = await imported();
  expect(await search(["venue", "--chat", "conv-9"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("conv-9"),
  });
  const missing = await samovar({ SAMOVAR_HOME: tempFolder() }, ["search", "venue"]);
  expect(missing).toMatchObject({ code: 1, stderr: expect.stringContaining("SAMOVAR_HOME") });
});

it("runs beside the bot, hears only what the chat may, and pays for its embeddings", async () => {
  const embedding = { SAMOVAR_MODEL_EMBEDDING: "fake-embedder" };
  const team = await startTeam(undefined, { env: embedding });
  await team.say(team.max, team.group, "The offsite is in Lisbon");
  await team.inPrivate(team.ira, "I will skip the offsite");
  const env = { SAMOVAR_HOME: team.home, ...team.model.env, ...embedding };
  const { stdout } = await samovar(env, ["search", "offsite", "--chat", team.group.id, "--json"]);
  expect(JSON.parse(stdout)).toMatchObject([{ text: "The offsite is in Lisbon", chat: team.group.id }]);
  expect(team.query("select chat, outcome from model_calls where workflow = 'search'")).toEqual([
    { chat: team.group.id, outcome: "answered" },
  ]);
});
