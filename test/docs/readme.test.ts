import { expect, it } from "vitest";
import { fakeSlack } from "../fakes/slack.ts";
import { testClock } from "../support/clock.ts";
import { PLATFORMS, startTeam } from "../support/team.ts";
import { all, page } from "./pages.ts";

const SCENE = /^In (\w+), a (Telegram|Slack) \w+, on (\S+)\n((?: {2}.*\n?)+)/gm;
const SPEECH = /^ {2}(\w+): +(.*(?:\n {3}.*)*)/gm;

const linesOf = (text) => text.split("\n").flatMap((line) => line.trim() || []);

it("shows in the README an exchange that the bot really has", async () => {
  const scenes = [...all(page("README.md"), "code")[0].value.matchAll(SCENE)];
  const clock = testClock();
  const goTo = (day) => clock.jump(Date.parse(`${day}T10:00Z`) - clock.now());
  goTo(scenes[0][3]);
  const slack = await fakeSlack();
  const team = await startTeam(PLATFORMS.Telegram, { also: [slack], clock, kind: null });
  const owners = { Telegram: team.ira, Slack: slack.person("Ira") };
  await team.stop();
  await team.start({ SAMOVAR_OWNERS: `${owners.Telegram.id},${owners.Slack.id}` });
  // It can cite only what the bot has found for it.
  team.model.on("renew", ({ prompt }) => `On 30 April. ${/\[#\w+] (?=Lin)/.exec(prompt)?.[0] ?? ""}`);

  const [shown, said] = [[], []];
  for (const [, title, on, day, talk] of scenes) {
    goTo(day);
    const platform = on === "Slack" ? slack : team.platform;
    const speeches = [...talk.matchAll(SPEECH)].map(([, name, text]) => ({ name, text }));
    const people = speeches.flatMap(({ name, text }) =>
      name === "Samovar" ? [] : { who: platform.person(name), text },
    );
    const group = platform.group(title, [owners[on], ...people.map(({ who }) => who)]);
    await team.enable(group, "open", owners[on]);

    for (const { who, text } of people) said.push(...(await team.say(who, group, text.replace("@samovar", "@bot"))));
    shown.push(...speeches.filter(({ name }) => name === "Samovar"));
  }
  expect(said.map(({ text }) => linesOf(text))).toEqual(shown.map(({ text }) => linesOf(text)));
  expect(said).toHaveLength(1);
});
