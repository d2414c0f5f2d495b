import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { wordsIn } from "../src/core/words/index.ts";
import { acquaintedTeam } from "./support/memory.ts";
import { cutLabels, wrapped } from "./support/phone.ts";
import { call, probe, script } from "./support/scripts.ts";
import { scriptTable } from "./support/table.ts";
import { PLATFORMS, startTeam } from "./support/team.ts";

describe.each([
  ["Telegram", "/", "@samovar_bot"],
  ["Slack", "/samovar ", "@samovar"],
])("/help on %s", (name, slash, handle) => {
  it.each(["en", "zh"])("fits one screen in %s, and leads with five things to type", async (language) => {
    const team = await startTeam(PLATFORMS[name], { kind: "guest", env: { SAMOVAR_LANGUAGE: language } });
    const page = await team.inGroup(team.max, "/help");
    expect(wrapped(page).length).toBeLessThanOrEqual(20);
    const examples = page.split("\n").filter((line) => /^[@/]/.test(line));
    expect(examples).toEqual(
      [`${handle} `, ...["remember", "digest", "roundtable", "sprint"].map((one) => slash + one)].map((start) =>
        expect.stringMatching(`^${start}`),
      ),
    );
    expect(page).toContain(`${slash}help all`);
  });

  it("lists every other command under `all`, in one message, to those who may use it", async () => {
    const team = await startTeam(PLATFORMS[name]);
    const unlisted = async (person) => {
      const page = await team.inGroup(person, "/help all");
      return Object.keys(wordsIn("en", slash, handle).commands).filter((one) => !page.includes(`\n${one} `));
    };
    expect(await unlisted(team.ira)).toEqual(["help"]);
    expect(await unlisted(team.max)).toEqual(["help", "rules", "health", "admin"]);
  });
});

describe("in Chinese", () => {
  it("a group with no language of its own gets an approval in the asker's, and its notices in its admin's", async () => {
    const order = probe("order", { risk: "write", idempotent: false });
    const team = await acquaintedTeam(undefined, { extras: { tools: [order] } });
    const { ira, max, group } = team;
    await team.inPrivate(max, "/me language zh");
    script(team.model, "椅子", call("order", { what: "椅子" }));
    const [card] = await team.say(max, group, "@bot 订椅子");
    expect(card.buttons).toEqual(["批准", "修改", "拒绝"]);
    expect((await team.click(max, card, "拒绝")).text).toContain("Max 已拒绝");

    await team.inPrivate(ira, "/me language zh");
    await team.platform.expose(group);
    expect(await team.inGroup(team.lin, "we are public now")).toContain("本群现在是访客群");
  });

  it("the personas that ship are shown, and can be called, by Chinese names", async () => {
    const team = await startTeam(undefined, { kind: "guest", env: { SAMOVAR_LANGUAGE: "zh" } });
    scriptTable(team.model);
    const [card] = await team.say(team.max, team.group, "/roundtable 请财务、运维、质疑者：Postgres 还是 SQLite？");
    expect(card.text).toMatch(/2 票 · SQLite：财务、运维\n1 票 · Postgres：质疑者\s+异议（质疑者）：/);
    expect(await team.inGroup(team.max, "/ask 质疑者 可行吗？")).toMatch(/^质疑者/);
  });

  it("every persona, specialist and skill's question that ships has a translation", () => {
    const { shipped } = wordsIn("zh", "/", "@bot");
    const fields = (folder, names) =>
      readdirSync(folder, { recursive: true, encoding: "utf8" })
        .filter((path) => path.endsWith(".md") && path !== "samovar.md")
        .flatMap((path) => [...readFileSync(join(folder, path), "utf8").matchAll(names(path))].map(([, text]) => text));
    const texts = [
      ...fields("personas", (path) => (path.includes("/") ? /^name: (.+)/gm : /^(?:name|description): (.+)/gm)),
      ...fields("skills", () => /^ +inputs: (.+)/gm),
    ];
    expect(texts).toContain("Sceptic");
    expect(texts.filter((text) => shipped(text) === text)).toEqual([]);
  });
});

it("breaks a row of buttons up where Telegram would cut their labels", async () => {
  const team = await startTeam();
  await team.inGroup(team.ira, "/settings");
  const { payload } = team.platform.calls.findLast(({ method }) => method === "sendMessage");
  const rows = payload.reply_markup.inline_keyboard.map((row) => row.map(({ text }) => text));
  expect(rows[0]).toEqual(["✓ English", "中文", "Time zone…"]);
  expect([rows.flat().length, cutLabels(rows)]).toEqual([9, []]);
});

it("says that it found nothing to forget or share only where something was named", async () => {
  const team = await startTeam();
  for (const command of ["/forget", "/share"]) {
    expect(await team.inPrivate(team.ira, command)).toMatch(/^Reply to a message/);
    expect(await team.inPrivate(team.ira, `${command} rhubarb`)).toMatch(/^I found nothing/);
  }
});
