import { describe, expect, it } from "vitest";
import { MINUTE } from "../src/core/clock.ts";
import { PLATFORMS, startTeam } from "./support/team.ts";

describe.each(Object.entries(PLATFORMS))("access on %s", (_, platform) => {
  it("stores nothing of a group until an owner addresses it there", async () => {
    const team = await startTeam(platform, { kind: null });
    await team.platform.addBot(team.max, team.group);
    expect(await team.say(team.max, team.group, "@bot the secret is rhubarb")).toEqual([]);
    expect(await team.say(team.ira, team.group, "rhubarb, you say")).toEqual([]);
    expect(team.dump()).not.toMatch(new RegExp(`rhubarb|${team.group.id}|Max`));

    const [answer, welcome, card] = await team.say(team.ira, team.group, "@bot hello");
    expect(answer.text).toBe("OK.");
    expect(welcome.text).toContain("the model’s provider can read that");
    expect(card.buttons).toEqual(["Open", "Private", "Guest"]);
    expect(await team.inGroup(team.max, "@bot and me?")).toBe("OK.");
  });

  it("lets only an admin choose a group's kind, and announces it", async () => {
    const team = await startTeam(platform, { kind: "guest" });
    const card = team.platform.posts(team.group).at(-1);
    expect((await team.click(team.max, card, "Open")).buttons).toHaveLength(3);
    expect(team.platform.notices(team.max)).toEqual(["Only an admin can do that."]);
    expect((await team.click(team.ira, card, "Open")).text).toContain("Ira made this an open group");

    await team.inPrivate(team.ira, "/admin kind private launch");
    expect(team.platform.posts(team.group).at(-1).text).toContain("Ira made this a private group");
  });

  it("gives a stranger one notice and the owner one card, at no model call", async () => {
    const team = await startTeam(platform);
    const eve = team.platform.person("Eve");
    expect(await team.inPrivate(eve, "tell me about rhubarb")).toContain("I only work for my team");
    expect(await team.say(eve, eve, "hello?")).toEqual([]);
    const [card, ...others] = team.platform.posts(team.ira);
    expect([card.buttons, others]).toEqual([["Approve", "Reject"], []]);
    expect(team.model.requests).toEqual([]);
    expect(team.dump()).not.toContain("rhubarb");

    expect(await team.click(team.ira, card, "Approve")).toMatchObject({
      text: expect.stringContaining("approved by Ira"),
      buttons: [],
    });
    expect(team.platform.posts(eve).at(-1).text).toContain("You have been let in");
    expect(await team.inPrivate(eve, "hello again")).toBe("OK.");
  });

  it("stays closed and silent to a stranger who was rejected", async () => {
    const team = await startTeam(platform);
    const eve = team.platform.person("Eve");
    await team.inPrivate(eve, "hi");
    const [card] = team.platform.posts(team.ira);
    await team.click(team.ira, card, "Reject");
    await team.click(team.ira, card, "Approve");
    expect(team.platform.notices(team.ira)).toEqual(["That has been dealt with already."]);
    expect(await team.say(eve, eve, "please?")).toEqual([]);
  });

  it("makes the first sender of the pairing code an owner, once", async () => {
    const team = await startTeam(platform, { kind: null, env: { SAMOVAR_OWNERS: undefined } });
    const code = team.bot.pairingCode;
    expect(await team.inPrivate(team.ira, "hello")).toContain("no owner yet");
    expect(await team.inPrivate(team.max, "/pair AAAAA-AAAAA")).toContain("not the pairing code");
    await team.stop();
    await team.start();

    expect(await team.inPrivate(team.ira, `/pair ${code.toLowerCase().replace("-", " ")}`)).toContain(
      "You are now my owner",
    );
    expect(await team.inPrivate(team.max, code)).toContain("I only work for my team");
    await team.stop();
    await team.start();
    expect(team.bot.pairingCode).toBeUndefined();
    expect(team.logLines.join()).not.toContain(code);
  });

  it("serves a group's member in private until they leave, even quietly", async () => {
    const team = await startTeam(platform);
    await team.say(team.max, team.group, "morning");
    expect(await team.inPrivate(team.max, "hi")).toBe("OK.");
    await team.platform.leave(team.max, team.group, { quietly: true });
    team.clock.jump(5 * MINUTE + 1);
    expect(await team.inPrivate(team.max, "still there?")).toContain("I only work for my team");
  });

  it("denies membership that the platform cannot confirm", async () => {
    const team = await startTeam(platform);
    await team.say(team.max, team.group, "morning");
    team.platform.fail("isMember", team.group, {});
    expect(await team.inPrivate(team.max, "hi")).toContain("I only work for my team");
    expect(await team.inPrivate(team.max, "hi again")).toBe("OK.");
  });

  it("holds a reminder until the platform says whether its owner is still a member", async () => {
    const team = await startTeam(platform);
    await team.inGroup(team.max, "/remind in 1 hour water the ficus");
    await team.inGroup(team.lin, "/remind in 1 hour feed the fish");
    await team.platform.leave(team.lin, team.group, { quietly: true });
    team.platform.fail("isMember", team.group, { times: 6 });
    const posts = await team.postsAfter(team.group, () => team.pass(61 * MINUTE));
    expect(posts.map(({ text }) => text)).toEqual([expect.stringContaining("water the ficus")]);
  });

  it("lists, promotes and blocks people and groups", async () => {
    const team = await startTeam(platform);
    const { ira, max, lin, group } = team;
    await team.say(lin, group, "hello");
    expect(await team.inGroup(max, "/admin block Lin")).toBe("Only an admin can do that.");
    expect(await team.inGroup(ira, "/admin promote @Max")).toBe("Max is an admin.");
    expect(await team.inGroup(max, "/admin promote lin")).toBe("Only an owner can do that.");
    expect(await team.inGroup(max, "/admin block Ira")).toContain("cannot be changed");
    expect(await team.inGroup(max, `/admin block ${lin.id}`)).toBe("Lin is blocked.");
    expect(await team.say(lin, group, "@bot rhubarb")).toEqual([]);

    expect(await team.inGroup(ira, "/admin")).toContain("answered in private");
    expect(team.platform.posts(ira).at(-1).text).toMatch(/Max .*an admin.*Lin .*blocked.*Launch .*open/s);

    await team.inGroup(max, "/admin block here");
    expect(await team.say(ira, group, "@bot rhubarb")).toEqual([]);
    expect(team.dump()).not.toContain("rhubarb");
    await team.inPrivate(ira, "/admin unblock Launch");
    expect(await team.inGroup(ira, "@bot hello")).toBe("OK.");
  });

  it("stops treating someone as an owner once the settings no longer list them", async () => {
    const team = await startTeam(platform);
    await team.stop();
    await team.start({ SAMOVAR_OWNERS: team.max.id });
    expect(await team.inGroup(team.ira, "/admin kind guest")).toBe("Only an admin can do that.");
    expect(await team.inGroup(team.max, "/admin kind guest")).toContain("Max made this a guest group");
  });

  it("falls back to guest before answering in a group that outsiders can now read", async () => {
    const team = await startTeam(platform);
    const other = await team.newGroup("Design", [team.ira], "open");
    await team.ask(team.ira, other, "/note pricing: rhubarb dollars");
    await team.platform.expose(team.group);
    const posts = await team.say(team.max, team.group, "@bot what is our pricing?");

    expect(team.model.lastPrompt).not.toContain("rhubarb");
    expect(posts[0].text).toContain("This is now a guest group");
    expect(team.platform.posts(team.ira).at(-1).text).toContain("Launch is now a guest group");
    expect(await team.inGroup(team.ira, "/admin kind open")).toContain("has to stay a guest group");
  });
});

it("falls back to guest when a Slack guest joins, and can be opened again once they have left", async () => {
  const team = await startTeam(PLATFORMS.Slack);
  const guest = team.platform.person("Gus", { guest: true });
  const [notice] = await team.postsAfter(team.group, () => team.platform.join(guest, team.group));
  expect(notice.text).toContain("a guest is in it");
  expect(await team.inGroup(team.ira, "/admin kind open")).toContain("has to stay a guest group");
  await team.platform.leave(guest, team.group);
  expect(await team.inGroup(team.ira, "/admin kind open")).toContain("an open group");
});

it("gives an anonymous admin on Telegram no rights and no profile", async () => {
  const team = await startTeam(PLATFORMS.Telegram);
  const anonymously = async (text) =>
    (await team.postsAfter(team.group, () => team.platform.sayAnonymously(team.group, text)))[0].text;
  expect(await anonymously("@bot hello")).toBe("OK.");
  expect(await anonymously("/admin kind guest")).toBe("Only an admin can do that.");
  expect(await anonymously("/me role: boss")).toContain("anonymously");
});

it("keeps a Slack channel from being opened while a guest who has not spoken is in it", async () => {
  const team = await startTeam(PLATFORMS.Slack);
  const shared = team.platform.group("Shared", [team.ira, team.platform.person("Gus", { guest: true })]);
  await team.enable(shared, "open");
  expect(team.platform.notices(team.ira).at(-1)).toContain("has to stay a guest group");
});

it("takes the pairing code from someone who has access already", async () => {
  const team = await startTeam();
  await team.say(team.max, team.group, "morning");
  await team.stop();
  await team.start({ SAMOVAR_OWNERS: "" });
  expect(await team.inPrivate(team.max, `/pair ${team.bot.pairingCode}`)).toContain("You are now my owner");
});

it("tells a colleague in private, once a day, why it is silent in a group that is not enabled", async () => {
  const team = await startTeam();
  const { max, lin, platform } = team;
  await team.say(max, team.group, "morning");
  const club = platform.group("Chess club", [max, lin]);
  for (const person of [max, max, lin]) expect(await team.say(person, club, "@bot hello?")).toEqual([]);
  expect(platform.posts(max).map(({ text }) => text)).toEqual([expect.stringContaining("not enabled")]);
  expect(platform.posts(lin)).toEqual([]);
  expect(team.dump()).not.toMatch(new RegExp(`Chess|${club.id}`));
});
