import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { DAY } from "../../src/core/clock.ts";
import { localPart } from "../../src/core/ids.ts";
import { pastFrom, storePast } from "../../src/memory/import/store.ts";
import { openSqlite } from "../../src/store/sqlite.ts";
import { fileOf, folderOf, importInto, storedIn } from "../support/importing.ts";
import { tempDb } from "../support/store.ts";
import { PLATFORMS, startTeam } from "../support/team.ts";

const secondsOf = (time) => Math.floor(time / 1000);

function telegramFile(room, said, type) {
  const number = -Number(localPart(room.id));
  const messages = said.map(({ post, author, time, text }) => ({
    // In a basic group every member numbers the messages for themselves.
    id: Number(post) + (type === "private_group" ? 5000 : 0),
    date_unixtime: String(secondsOf(time)),
    from_id: `user${localPart(author)}`,
    text,
  }));
  return fileOf({ name: room.name, type, id: number % 1e12, messages });
}

const slackFolder = (room, said) =>
  folderOf({
    "channels.json": [{ id: localPart(room.id), name: "x" }],
    "x/2024-01-01.json": said.map(({ post, author, text }) => ({ ts: post, user: localPart(author), text })),
  });

describe.each([
  ["a Slack channel", PLATFORMS.Slack, true, slackFolder],
  ["a Telegram supergroup", PLATFORMS.Telegram, true, (room, said) => telegramFile(room, said, "private_supergroup")],
  ["a basic Telegram group", PLATFORMS.Telegram, false, (room, said) => telegramFile(room, said, "private_group")],
])("importing %s beside the running bot", (_, platform, threads, exportOf) => {
  async function start() {
    const team = await startTeam(platform, { kind: null });
    const { db, close } = openSqlite(join(team.home, "samovar.db"));
    onTestFinished(close);
    const room = team.platform.group("Ops", [team.ira, team.max], { threads });
    const time = secondsOf(Date.now() - 10 * DAY) * 1000;
    const old = {
      post: platform === PLATFORMS.Slack ? `${time / 1000}.000100` : "900",
      author: team.max.id,
      time,
      text: "The vault code is zebra",
    };
    return { team, db, room, old };
  }

  it("is closed until the bot is enabled there, and is then that chat's past", async () => {
    const { team, db, room, old } = await start();
    await importInto(db, exportOf(room, [old]));
    expect(await team.inPrivate(team.ira, "/search vault code")).not.toContain("zebra");
    await team.enable(room, "guest");
    expect(await team.ask(team.max, room, "/search vault code")).toContain("zebra");
  });

  it("stores a message that was also seen live once, and never again after it is forgotten", async () => {
    const { team, db, room, old } = await start();
    await team.enable(room, "guest");
    await team.say(team.max, room, "My dentist is called Okapi");
    const file = exportOf(room, [old, ...(await storedIn(db))]);
    expect(await importInto(db, file)).toMatchObject({ added: 1, known: 1 });

    const [card] = await team.say(team.max, room, "/forget dentist Okapi");
    await team.click(team.max, card, "Forget 1");
    expect(await importInto(db, file)).toMatchObject({ added: 0, known: 1, forgotten: 1 });
    expect((await storedIn(db)).map(({ text }) => text)).toEqual([old.text]);
  });
});

it("stores a page of a channel's history once", async () => {
  const db = tempDb();
  const said = {
    type: "message",
    key: "",
    chat: { id: "slack:C1", type: "group" },
    author: { id: "slack:U1", is: "person", name: "Ira" },
    time: 1000,
  };
  const page = pastFrom([
    { ...said, post: "1.000001", text: "root" },
    { ...said, post: "1.000002", thread: "1.000001", text: "reply" },
  ]);
  const store = () => db.atomically((tx) => storePast(tx, page, { now: Date.now(), redact: (text) => text }));
  expect([await store(), await store()]).toMatchObject([{ added: 2 }, { added: 0, known: 2 }]);
  expect(await storedIn(db)).toMatchObject([{ text: "root" }, { text: "reply", thread: "1.000001" }]);
});
