import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { fakeModel } from "../fakes/model.ts";
import { fakeSlack } from "../fakes/slack.ts";
import { fakeTelegram } from "../fakes/telegram.ts";
import { installation } from "../support/process.ts";
import { bank } from "./bank.ts";
import { office } from "./office.ts";
import { provide } from "./provider.ts";
import type { SoakRecord } from "./record.ts";
import { wire } from "./wire.ts";

/** Where it is noon now, so that neither a new day's budgets nor the night's upkeep begin in the middle. */
function zoneAtNoon() {
  const hours = new Date().getUTCHours() - 12;
  return `Etc/GMT${hours < 0 ? "" : "+"}${hours}`;
}

/** An installation of the built bot, with both platforms, the model and the bank around it, all on loopback. */
export async function setStage(record: SoakRecord) {
  const [telegram, slack, model] = await Promise.all([fakeTelegram(), fakeSlack(), fakeModel()]);
  onTestFinished(async () => void (await Promise.all([telegram.close(), slack.close(), model.close()])));
  provide(record, model);
  const offices = [office(record, "telegram", telegram), office(record, "slack", slack)];
  const site = installation({
    ...telegram.env,
    ...slack.env,
    ...model.env,
    SAMOVAR_OWNERS: offices.map(({ owner }) => owner.id).join(),
    SAMOVAR_TIMEZONE: zoneAtNoon(),
    SAMOVAR_MODEL_TIMEOUT: "3",
  });
  const settings = {
    prices: { "fake-model": { input: 1, output: 1 } },
    mcpServers: { bank: { url: await bank(record), timeout: 3 } },
  };
  mkdirSync(site.home, { mode: 0o700 });
  writeFileSync(join(site.home, "samovar.yaml"), JSON.stringify(settings), { mode: 0o600 });

  const toTelegram = await wire(record, "telegram", telegram.env.TELEGRAM_API_ROOT);
  const toSlack = await wire(record, "slack", slack.env.SLACK_API_URL);
  function start(env = {}) {
    const life = ++record.life;
    return site.launch("start", { ...env, TELEGRAM_API_ROOT: toTelegram(life), SLACK_API_URL: toSlack(life) });
  }
  return { site, offices, start };
}
