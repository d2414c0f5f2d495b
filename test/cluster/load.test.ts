import { expect, it } from "vitest";
import { newDatabase } from "../support/postgres.ts";
import { ownServer, startWorkers } from "./support.ts";

const [CHATS, EACH] = [100, 20];
const REMINDERS = 20;
const ALLOWANCE = 150_000;
const upTo = (count) => Array.from({ length: count }, (_, n) => n);
const withoutRepeats = (list) => list.filter((one, at) => one !== list[at - 1]);

it("answers 2,000 mentions in 100 chats through a kill and a restart of Postgres", { timeout: 900_000 }, async () => {
  const server = await ownServer();
  const crew = await startWorkers(3, { url: newDatabase(server.url), env: { SAMOVAR_DAILY_TOKENS: "100m" } });
  const { platform, model, ira, workers } = crew;
  const groups = await crew.groups(CHATS, 4);
  // A request to compact the talk, which has a schema, may end with an old question too.
  const asked = ({ last, schema }) =>
    (schema ? undefined : last)
      ?.match(/question (\d+) of chat (\d+)\s*$/)
      ?.slice(1)
      .map(Number);
  model.on(asked, (request) => `Answer ${asked(request)[0]}`);

  // Greta spends from many chats at once, and is billed the most that a provider could.
  const greta = platform.person("Greta");
  let billed = 0;
  model.on(/spend it\s*$/, ({ body, prompt }) => {
    const usage = { prompt_tokens: Buffer.byteLength(prompt), completion_tokens: body.max_completion_tokens };
    billed += usage.prompt_tokens + usage.completion_tokens;
    return { text: "Spent.", usage };
  });
  await platform.say(greta, groups[0].room, "hello");
  expect((await crew.ask(ira, ira, `/budget Greta ${ALLOWANCE}`)).text).toContain("150,000");
  for (const n of upTo(REMINDERS)) await crew.ask(ira, ira, `/remind in ${5 + 3 * n} seconds bell ${n}`);

  const answersIn = ({ room }) =>
    crew.texts(room).flatMap((text) => /^Answer (\d+)$/.exec(text)?.slice(1).map(Number) ?? []);
  const answered = () => groups.reduce((sum, group) => sum + new Set(answersIn(group)).size, 0);
  let killed: (typeof workers)[0];
  for (const n of upTo(EACH)) {
    for (const [chat, { room, people }] of groups.entries()) {
      await platform.say(people[n % 4], room, `@bot question ${n} of chat ${chat}`);
      if (chat % 50 === n) await platform.say(greta, room, "@bot spend it");
    }
    // So each thread has several questions waiting whenever something breaks.
    await crew.until(() => answered() >= (n - 2.5) * CHATS, `the answers before round ${n}`, 120_000);
    if (n === 6) {
      killed = await crew.holderOf("telegram");
      await killed.child.kill();
    }
    if (n === 13) await server.stop().then(server.start);
  }
  await crew.until(() => answered() === CHATS * EACH, "the last answers", 120_000);
  // One that fell due while Postgres was away opens by saying so.
  const bells = () => crew.texts(ira).flatMap((text) => /⏰ bell \d+/.exec(text)?.[0] ?? []);
  await crew.until(() => new Set(bells()).size === REMINDERS, "the reminders", 120_000);
  const count = (rows) => crew.query(`select count(*) as n from ${rows}`)[0].n;
  // Greta has asked faster than the answers came, so her last questions are let through two seconds apart.
  await expect
    .poll(() => crew.query("select id from runs where status = 'active'"), { timeout: 120_000, interval: 500 })
    .toEqual([]);
  await expect.poll(() => count("replies where status <> 'sent'")).toBe(0);

  // The failures were real: runs were adopted, and both of the others stopped once and came back.
  expect(crew.output()).toContain("Adopted a stopped worker's runs");
  for (const { lives } of workers.filter((worker) => worker !== killed)) {
    expect(lives.map(({ alive }) => alive)).toEqual([false, true]);
    expect(lives[0].printed.stderr).toContain("so this process stops");
    for (const { printed } of lives) expect(printed.stdout).toContain("A turn is done");
  }

  for (const [chat, group] of groups.entries()) {
    expect(withoutRepeats(answersIn(group)), `the answers in chat ${chat}`).toEqual(upTo(EACH));
    // Each of the two failures may repeat the one message of a chat that was sent and not yet recorded.
    expect(answersIn(group).length).toBeLessThanOrEqual(EACH + 2);
    const turns = model.requests.map(asked).flatMap((found) => (found?.[1] === chat ? found[0] : []));
    expect(withoutRepeats(turns), `the model calls of chat ${chat}`).toEqual(upTo(EACH));
  }
  expect(count(`replies where content like '{"markdown":"Answer %'`)).toBe(CHATS * EACH);

  expect(withoutRepeats(bells())).toHaveLength(REMINDERS);
  expect([count("runs where name = 'job'"), count("replies where content like '%⏰ bell%'")]).toEqual([
    REMINDERS,
    REMINDERS,
  ]);

  const [{ charged }] = crew.query("select tokens as charged from accounts where name like ?", `% person ${greta.id}`);
  expect(billed).toBeGreaterThan(ALLOWANCE / 2);
  expect(billed).toBeLessThanOrEqual(charged);
  expect(charged).toBeLessThanOrEqual(ALLOWANCE);
  expect(count("runs where status = 'failed'")).toBe(count("runs where trouble like '%overBudget%'"));
  expect(count("runs where status = 'failed'")).toBeGreaterThan(0);
  // No increment was lost, and no call went uncounted.
  expect(crew.query("select tokens from accounts where name like '% day'")).toEqual(
    crew.query("select sum(input_tokens + output_tokens) as tokens from model_calls"),
  );
  expect(count("model_calls")).toBeGreaterThanOrEqual(model.requests.length);
  expect(count("model_calls where outcome = 'pending'")).toBe(0);

  const repeated = groups.reduce((sum, group) => sum + answersIn(group).length - EACH, 0);
  console.log(
    `${repeated} answers were sent twice, and ${count("model_calls where outcome = 'lost'")} calls were lost.`,
  );
});
