import { readdirSync } from "node:fs";
import { describe, expect, it, onTestFinished } from "vitest";
import { systemClock } from "../../src/core/clock.ts";
import { NO_LOG } from "../../src/core/log.ts";
import { DbosEngine } from "../../src/runs/dbos/engine.ts";
import { openQueues } from "../../src/runs/dbos/queues.ts";
import { openPostgres } from "../../src/store/postgres/store.ts";
import { fakeSlack } from "../fakes/slack.ts";
import { fakeTelegram } from "../fakes/telegram.ts";
import { NOTE, specialistOf, crew as specialists } from "../support/crew.ts";
import { post, visit } from "../support/dashboard.ts";
import { dovecot } from "../support/dovecot.ts";
import { newDatabase } from "../support/postgres.ts";
import { call, script } from "../support/scripts.ts";
import { tempPostgres } from "../support/store.ts";
import { gate } from "../support/team.ts";
import { deliver, SECRET } from "../support/ways-in.ts";
import { ownServer, startWorkers } from "./support.ts";

const never = () => gate().passed;
const calls = (model, text) => model.requests.filter(({ last }) => last.includes(text));

/** The work so far is the first worker's, and whatever follows is another machine's. */
async function replace(crew, signal?) {
  const old = crew.workers.at(-1);
  const [fresh] = await crew.start();
  await old.child.kill(signal);
  return fresh;
}

describe("when a worker ends", () => {
  it.each(["SIGKILL", "SIGTERM"])("by %s, another finishes its thread in order, and polls", async (signal) => {
    const crew = await startWorkers(1);
    const { ira, model, platform } = crew;
    model.on(/number \d/, ({ last }) => `Answer ${/number (\d)\s*$/.exec(last)[1]}`);
    model.on("number 1", never, { times: 1 });
    for (const n of [1, 2, 3]) await platform.say(ira, ira, `number ${n}`);
    await crew.until(() => calls(model, "number 1").length > 0, "the first call");
    await replace(crew, signal);
    await platform.say(ira, ira, "number 4");
    await crew.seen(ira, "Answer 4");
    expect(crew.texts(ira)).toEqual(["Answer 1", "Answer 2", "Answer 3", "Answer 4"]);
    await expect.poll(() => crew.query("select id from model_calls where outcome = 'answered'")).toHaveLength(4);
    expect(crew.query("select id from model_calls where outcome = 'pending'")).toEqual([]);
    expect(crew.output()).not.toContain("Conflict");
  });

  it("by freezing, it loses its lock, and once thawed it stops without a word in the chat", async () => {
    const crew = await startWorkers(1);
    const { ira, model, platform } = crew;
    const stale = gate();
    model.on("hello", "From the second.");
    model.on("hello", () => stale.passed, { times: 1 });
    await platform.say(ira, ira, "hello");
    await crew.until(() => model.requests.length > 0, "the first call");
    const frozen = crew.workers[0].child;
    void frozen.kill("SIGSTOP");
    await crew.start();
    await crew.seen(ira, "From the second.");
    stale.open("From the first.");
    expect(await frozen.kill("SIGCONT")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("this process stops"),
    });
    expect(platform.posts(ira).map(({ versions }) => versions)).toEqual([["From the second."]]);
    expect(crew.query("select outcome from model_calls order by id")).toEqual([
      { outcome: "lost" },
      { outcome: "answered" },
    ]);
  }, 120_000);

  it("its approval is carried out once by another, whoever gets the clicks", async () => {
    const crew = await startWorkers(1);
    const { ira, model, platform } = crew;
    const [{ room }] = await crew.groups(1, 1);
    script(model, "announce", call("post", { chat: room.id, text: "Cake at four" }));
    const card = await crew.ask(ira, ira, "announce the cake");
    await expect.poll(() => crew.query("select id from runs where status = 'active'")).toEqual([]);
    await replace(crew, "SIGTERM");
    await crew.start();
    for (const _ of [1, 2, 3, 4]) await platform.click(ira, card, "Approve");
    await crew.seen(ira, "Done.");
    await expect.poll(() => crew.query("select id from runs where name = 'click' and status = 'done'")).toHaveLength(4);
    expect(crew.texts(room).filter((text) => text.includes("Cake"))).toHaveLength(1);
  });

  it("in mid-sprint, another machine delivers the file that it had written", async () => {
    const crew = await startWorkers(1);
    const { ira, model, platform } = crew;
    const hasWritten = (request) => specialistOf(request) && request.body.messages.at(-1).role === "tool";
    model.on(() => true, specialists(NOTE));
    model.on(hasWritten, never, { times: 1 });
    await platform.say(ira, ira, "/sprint a launch note");
    const card = await crew.until(
      () => platform.posts(ira).find(({ buttons }) => buttons.includes("Approve")),
      "a plan",
    );
    await platform.click(ira, card, "Approve");
    await crew.until(() => model.requests.some(hasWritten), "the draft");
    await replace(crew);
    const { file } = await crew.until(
      () => platform.posts(ira).find((post) => post.file?.name === "note.md"),
      "the note",
    );
    expect(file.text).toBe("We launch on 3 March.");
    expect(model.requests.filter((request) => specialistOf(request) === "Writer" && !hasWritten(request))).toHaveLength(
      1,
    );
  });

  it("the personas and rules that were saved from a chat are another's too, until they are removed", async () => {
    const crew = await startWorkers(1);
    const { ira } = crew;
    await crew.ask(ira, ira, "/personas add Lawyer: Reads the small print.");
    await crew.ask(ira, ira, "/rules add alarm on: message; keyword: outage; do: notify; to: Ira");
    const { home } = await replace(crew, "SIGTERM");
    expect((await crew.ask(ira, ira, "/personas")).text).toContain("Reads the small print");
    expect((await crew.ask(ira, ira, "/rules")).text).toContain("alarm");
    expect(readdirSync(home)).not.toContain("rules");
    await crew.start();
    await crew.ask(ira, ira, "/rules remove alarm");
    await crew.workers[1].child.kill("SIGTERM");
    expect((await crew.ask(ira, ira, "/rules")).text).not.toContain("alarm");
  });
});

it("cuts off a worker's model call when another cancels its run, and frees the thread", async () => {
  const url = tempPostgres();
  const crew = await startWorkers(1, { url });
  const { ira, model, platform } = crew;
  model.on("think", never);
  await platform.say(ira, ira, "think for ever");
  await crew.until(() => model.requests.length > 0, "the call");

  // A worker that takes no runs, so that it is sure to be the other one.
  const [store, queues] = [await openPostgres(url), await openQueues(url, NO_LOG)];
  const other = new DbosEngine({ store, queues, mostLanes: 1, clock: systemClock, log: NO_LOG, redact: String });
  onTestFinished(() => other.stop(0).then(store.close));
  const turn = (await other.unfinished({ chat: ira.id })).find(({ name }) => name === "turn");
  expect(await other.cancel(turn.id)).toBe(true);
  await crew.until(() => model.requests[0].aborted, "the call to be cut off");
  expect([(await crew.ask(ira, ira, "hello")).text, crew.workers[0].lives.length]).toEqual(["OK.", 1]);
});

it("waits for room that a call on another worker has only reserved", async () => {
  const crew = await startWorkers(1, { env: { SAMOVAR_DAILY_TOKENS: "9000" } });
  const { ira, model, platform } = crew;
  const [{ room }] = await crew.groups(1, 1);
  const slow = gate();
  model.on("first", () => slow.passed);
  await platform.say(ira, ira, "first");
  await crew.until(() => model.requests.length > 0, "the first call");
  await platform.say(ira, room, "@bot second");
  await expect.poll(() => crew.query("select run from steps where name = 'context'")).toHaveLength(2);
  // A worker that starts must not take the call for one that died.
  await crew.start();
  expect(crew.query("select outcome from model_calls")).toEqual([{ outcome: "pending" }]);
  slow.open("One.");
  await crew.seen(room, "OK.");
  expect(crew.texts(ira)).toEqual(["One."]);
});

it.each([
  ["a Telegram webhook", () => fakeTelegram({ webhook: true })],
  ["Slack", () => fakeSlack({ http: true })],
])("takes the events of %s at any worker, and a repeat at none", async (_, makePlatform) => {
  const crew = await startWorkers(2, { makePlatform });
  const { ira, platform, model, workers } = crew;
  for (const [n, worker] of workers.entries()) {
    platform.deliverTo(worker.url);
    const said = await platform.say(ira, ira, `hello ${n}`);
    await platform.acknowledged();
    platform.deliverTo(workers[1 - n].url);
    await platform.redeliver(said);
    await platform.acknowledged();
  }
  await expect.poll(() => crew.texts(ira)).toEqual(["OK.", "OK."]);
  expect([model.requests.length, crew.query("select id from runs where name = 'turn'").length]).toEqual([2, 2]);
});

it("holds a webhook to its rate over all workers", async () => {
  const yaml = (ira) => JSON.stringify({ webhooks: { ci: { secret: SECRET, chat: ira.id, perMinute: 5 } } });
  const crew = await startWorkers(2, { yaml });
  await crew.ask(crew.ira, crew.ira, "hello");
  const sent = await Promise.all(
    Array.from({ length: 8 }, (_, n) => deliver(`${crew.workers[n % 2].url}/hooks/ci`, `Build ${n} passed`)),
  );
  expect(sent.map(({ status }) => status).sort()).toEqual([202, 202, 202, 202, 202, 429, 429, 429]);
});

it("reads mail on one worker, and on another once that is gone", async () => {
  const server = await dovecot();
  const crew = await startWorkers(2, { yaml: (ira) => server.yaml(ira.id) });
  await crew.ask(crew.ira, crew.ira, "hello");
  const mails = () => crew.query("select text from messages where author like 'mail:%' order by id");
  const send = (subject) => server.receive(`From: ana@example.com\r\nSubject: ${subject}\r\n\r\nSee above.\r\n`);
  const first = await crew.holderOf("mail");
  await send("Invoice");
  await expect.poll(mails).toHaveLength(1);
  expect(crew.workers.filter((worker) => worker.has("mail"))).toEqual([first]);
  await first.child.kill();
  await send("Reminder");
  await expect.poll(mails).toEqual(["Invoice", "Reminder"].map((word) => ({ text: expect.stringContaining(word) })));
});

it("takes at one worker a dashboard form that another has served", async () => {
  const crew = await startWorkers(2);
  const { ira, workers } = crew;
  await crew.ask(ira, ira, "/remind in 3 days water the plants");
  const [link] = (await crew.ask(ira, ira, "/dashboard")).links;
  const { cookie, open } = await visit(undefined, ira, link);
  const deed = (await open("schedules")).deedOf("Delete");
  const other = workers.find(({ url }) => !link.startsWith(url));
  expect((await post(`${other.url}/dashboard/schedules`, { deed }, { cookie })).status).toBe(303);
  expect(crew.query("select id from schedules where scope <> ''")).toEqual([]);
});

it("loses nothing that it had acknowledged when Postgres crashes, and waits for it to come back", async () => {
  const server = await ownServer();
  const crew = await startWorkers(1, { url: newDatabase(server.url) });
  const { ira, model, platform, workers } = crew;
  model.on("hello", never, { times: 1 });
  await platform.say(ira, ira, "hello");
  await crew.until(() => model.requests.length > 0, "the call");
  await server.stop("immediate");
  await crew.until(() => workers[0].lives[1]?.printed.stdout.includes("Waiting up to 30 s"), "the second start");
  await server.start();
  await crew.seen(ira, "OK.");
  expect([crew.texts(ira), workers[0].lives.length]).toEqual([["OK."], 2]);
});
