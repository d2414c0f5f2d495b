import { DAY } from "../../../src/core/clock.ts";
import { fakeTelegram } from "../../fakes/telegram.ts";
import { testClock } from "../../support/clock.ts";
import { probe } from "../../support/scripts.ts";
import { PLATFORMS, startTeam } from "../../support/team.ts";
import { watching } from "../../support/watching.ts";

/**
 * A bot with no owner yet, at 09:00 on a Monday in Shanghai. 林薇, 陈浩 and 赵敏 work there, on Telegram and in Chinese.
 * Ira and Max work in Reykjavik, which keeps UTC all year, on Slack and in English. 林薇 is on Slack too, as Lin.
 */
export async function twoOffices() {
  const clock = testClock();
  const monday = Date.parse("2024-01-01T01:00Z");
  // Ids are made from the real time, and must not be older than the clock. So the week is one that is over.
  clock.jump(-14 * DAY - ((clock.now() - monday) % (7 * DAY)));

  const telegram = await fakeTelegram();
  const order = probe("order", { risk: "write", idempotent: false });
  const team = await startTeam(PLATFORMS.Slack, {
    ...{ kind: null, also: [telegram], clock, extras: { tools: [order] } },
    env: { SAMOVAR_OWNERS: "", SAMOVAR_TIMEZONE: "Asia/Shanghai" },
    yaml: "prices:\n  fake-model: {input: 3, output: 15}\n",
  });
  const { ira, max, lin, group: launch, platform: slack, model } = team;
  const [wei, hao, min] = ["林薇", "陈浩", "赵敏"].map((name) => telegram.person(name, { language: "zh-hans" }));
  const sam = telegram.person("Sam", { language: "en" });
  const product = telegram.group("产品组", [wei, hao, min]);
  const hiring = telegram.group("招聘", [wei, min]);

  const chinese = [wei, hao, min, product, hiring];
  const rooms = new Map([
    ...[...chinese, sam].map((room) => [room, { platform: telegram, zone: "Asia/Shanghai" }] as const),
    ...[ira, max, lin, launch].map((room) => [room, { platform: slack, zone: "UTC" }] as const),
  ]);
  const people = { wei, hao, min, ira, max, lin, sam };
  return { ...watching(team, rooms), ...people, product, hiring, launch, chinese, team, model, order };
}
