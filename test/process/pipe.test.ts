import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { fakeModel } from "../fakes/model.ts";
import { installation } from "../support/process.ts";

async function withModel() {
  const model = await fakeModel();
  onTestFinished(model.close);
  const site = installation();
  const lines = Object.entries(model.env).map(([name, value]) => `${name}=${value}\n`);
  writeFileSync(join(site.folder, ".env"), lines.join(""));
  return { model, site };
}

it("answers piped lines in order, and exits once their work is done", async () => {
  const { model, site } = await withModel();
  model.on("first", "One.");
  model.on("second", "Two.");
  const { code, stdout, stderr } = await site.run("chat", {}, "first\r\n\nsecond\nroundtable Postgres or SQLite?");
  expect([code, stderr]).toEqual([0, ""]);
  expect(stdout).toMatch(/^One\.\n\nTwo\.\n\nRoundtable: .*Recommendation: .*Full record\n\n$/s);
  expect(site.output()).not.toContain(model.env.OPENAI_API_KEY);
});

it("holds a piped answer back until the question has been asked", async () => {
  const { model, site } = await withModel();
  model.on(
    ({ schema }) => schema === "interview",
    ({ last }) => ({
      json: last.includes("They said: new hires") ? { ask: "", brief: "A guide." } : { ask: "For whom?", brief: "" },
    }),
  );
  const { stdout } = await site.run("chat", {}, "/interview onboarding\nnew hires\n");
  expect(stdout).toMatch(/^For whom\?.*A guide\./s);
});

it("presses a button by its number, and leaves on /quit", async () => {
  const { model, site } = await withModel();
  model.on("hello", "Hello at last.");
  model.on("hello", { status: 400 }, { times: 1 });
  const { stdout } = await site.run("chat", {}, "hello\n/7\n/1\n/quit\nnever read\n");
  expect(stdout).toMatch(/\[\/1\] Retry.*no button \/7.*Hello at last\.\n\n$/s);
});

it("serves commands with no model and no platform, and says how to add them", async () => {
  const { code, stdout, stderr } = await installation().run("start", {}, "/note launch: 12 March\n/note launch\nhi\n");
  expect(code).toBe(0);
  expect(stdout).toMatch(/12 March.*no model yet.*SAMOVAR_MODEL/s);
  expect(stderr).toMatch(/TELEGRAM_BOT_TOKEN.*SAMOVAR_MODEL/s);
});

it("ends without a stack trace when nobody reads its answers", async () => {
  const child = installation().launch("chat");
  child.stdout.destroy();
  child.stdin.write("/help\n");
  expect((await child.exited).stderr).not.toContain("EPIPE");
});
