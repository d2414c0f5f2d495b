import { once } from "node:events";
import { createServer } from "node:net";
import { describe, expect, it, onTestFinished } from "vitest";
import { DAY, MINUTE } from "../../src/core/clock.ts";
import { linkFor, post, useLink, visit } from "../support/dashboard.ts";
import { acquaintedTeam } from "../support/memory.ts";
import { startProcess } from "../support/process.ts";
import { PLATFORMS, startTeam } from "../support/team.ts";

describe("a link", () => {
  it.each(Object.entries(PLATFORMS))(
    "comes in private, outlasts a preview and works once, on %s",
    async (_, platform) => {
      const team = await acquaintedTeam(platform);
      await team.say(team.max, team.group, "/dashboard");
      expect(JSON.stringify(team.platform.posts(team.group))).not.toContain("sign-in");
      expect(JSON.stringify(team.platform.posts(team.max))).toContain("sign-in");

      const link = await linkFor(team, team.max);
      expect((await fetch(link)).status).toBe(200);
      const first = await useLink(link);
      expect(first.headers.get("set-cookie")).toMatch(/^samovar=[\w-]{32}; Max-Age=604800; HttpOnly; SameSite=Lax$/);
      expect(team.dump()).not.toContain(first.headers.get("set-cookie").slice(8, 40));
      expect((await useLink(link)).status).toBe(401);
    },
  );

  it("is no good after ten minutes, as a cookie, or from another site's form", async () => {
    const team = await startTeam();
    const link = await linkFor(team, team.ira);
    const cookie = `samovar=${new URL(link).searchParams.get("key")}`;
    expect((await fetch(new URL("overview", link), { headers: { cookie } })).status).toBe(401);
    expect((await useLink(link, { "Sec-Fetch-Site": "cross-site" })).status).toBe(401);
    team.clock.jump(11 * MINUTE);
    expect((await useLink(link)).status).toBe(401);
  });

  it("names the public address, whose cookie travels only over https", async () => {
    const team = await startTeam(undefined, { env: { SAMOVAR_PUBLIC_URL: "https://bot.example.com/team/" } });
    await team.say(team.ira, team.ira, "/dashboard");
    const [, key] = /https:\/\/bot.example.com\/team\/dashboard\/sign-in\?key=([\w-]+)/.exec(team.dump());
    expect((await post(`${team.url}/dashboard/sign-in`, { key })).headers.get("set-cookie")).toContain("; Secure");
  });

  it("comes from the command line beside a running bot", async () => {
    const bot = await startProcess();
    const { stdout } = await bot.run("dashboard");
    expect((await (await visit(undefined, undefined, stdout.trim())).open("health")).text).toContain("Delivery");
    await bot.children[0].kill();
    expect(await bot.run("dashboard")).toMatchObject({ code: 1, stderr: expect.stringContaining("samovar start") });
  });
});

describe("a visit", () => {
  it("lasts through a restart, and ends after a week", async () => {
    const team = await startTeam();
    const { open } = await visit(team, team.ira);
    await team.stop();
    await team.start();
    expect((await open("overview")).status).toBe(200);
    team.clock.jump(7 * DAY);
    expect((await open("overview")).status).toBe(401);
  });

  it("ends on every device at sign-out", async () => {
    const team = await startTeam();
    const [phone, desk] = [await visit(team, team.ira), await visit(team, team.ira)];
    expect((await (await desk.open("overview")).press("Sign out")).status).toBe(401);
    expect((await phone.open("overview")).status).toBe(401);
  });

  it("ends when its person leaves the team or is blocked", async () => {
    const team = await acquaintedTeam();
    const visits = [await visit(team, team.max), await visit(team, team.lin)];
    await team.platform.leave(team.max, team.group);
    await team.inPrivate(team.ira, "/admin block Lin");
    for (const { open } of visits) expect((await open("memory")).status).toBe(401);
  });
});

it("takes a form only as it was given, and from the visit that it was given to", async () => {
  const team = await acquaintedTeam();
  await team.inGroup(team.max, "/remind in 3 days feed the cat");
  const [max, lin] = [await visit(team, team.max), await visit(team, team.lin)];
  const page = await max.open("schedules");
  const deed = page.deedOf("Delete");
  const altered = `${deed.split(".")[0]}.${page.deedOf("Pause").split(".")[1]}`;
  const statuses = [];
  for (const [sent, { cookie }] of [
    [deed, { cookie: "" }],
    [deed, lin],
    [altered, max],
    [deed.split(".")[0], max],
    ["", max],
  ])
    statuses.push((await post(page.url, { deed: sent }, { cookie })).status);
  expect(statuses).toEqual([401, 403, 403, 403, 403]);
  expect((await post(page.url, { deed, text: "x".repeat(300_000) }, { cookie: max.cookie })).status).toBe(413);
  expect((await max.open("schedules")).text).toContain("feed the cat");
});

it("goes on chatting when its port is taken, and says why there is no dashboard", async () => {
  const other = createServer().listen(0, "127.0.0.1");
  await once(other, "listening");
  onTestFinished(() => void other.close());
  const team = await startTeam(undefined, { env: { SAMOVAR_PORT: `${other.address().port}` } });
  expect(await team.inPrivate(team.ira, "/dashboard")).toContain("port was taken");
});
