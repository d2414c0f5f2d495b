// What every way in must do, tried on the built program.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { expect, it } from "vitest";
import { startProcess } from "../support/process.ts";

/**
 * `open(bot)` gives the channel's `yaml`, and `send(id, text)`. That resolves to a function which says whether the
 * channel has acknowledged that delivery.
 */
export function intakeContract(open) {
  async function start() {
    const bot = await startProcess();
    const way = await open(bot);
    writeFileSync(join(bot.home, "samovar.yaml"), way.yaml);
    await bot.restart();
    const stored = () =>
      bot
        .query("select text from messages where outside and author is not null")
        .map(({ text }) => /walrus \d/.exec(text)?.[0]);
    const send = async (id) => expect.poll(await way.send(id, `walrus ${id}`)).toBe(true);
    return { bot, way, stored, send };
  }

  it("keeps what it has acknowledged through a kill, and drops repeats before and after", async () => {
    const { bot, stored, send } = await start();
    await send(1);
    await send(1);
    await send(2);
    await bot.kill();
    expect(stored()).toEqual(["walrus 1", "walrus 2"]);
    await bot.start();
    await send(2);
    await send(3);
    expect(stored()).toEqual(["walrus 1", "walrus 2", "walrus 3"]);
  });

  it("acknowledges nothing that it could not store", async () => {
    const { bot, way, stored, send } = await start();
    const sqlite = new Sqlite(join(bot.home, "samovar.db"));
    sqlite.exec("create trigger broken before insert on messages begin select raise(abort, 'no room'); end");
    const isAcknowledged = await way.send(1, "walrus 1");
    await expect.poll(() => bot.output()).toMatch(/could not be stored|cannot be read|"status":500/);
    expect([await isAcknowledged(), stored()]).toEqual([false, []]);
    sqlite.exec("drop trigger broken").close();
    await send(1);
    expect(stored()).toEqual(["walrus 1"]);
  });
}
