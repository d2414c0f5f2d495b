import { setTimeout as sleep } from "node:timers/promises";
import { expect, it } from "vitest";
import { crew, NOTE, write } from "../support/crew.ts";
import { CHANNELS, startProcess } from "../support/process.ts";
import { gate } from "../support/team.ts";

const DIE_AFTER_STEP = { NODE_OPTIONS: `--import=${new URL("../process/die-after-step.mjs", import.meta.url)}` };

it("delivers a sprint once, with a round of fixes, though it is killed after every step", {
  timeout: 600_000,
}, async () => {
  const bot = await startProcess(CHANNELS.Telegram, { env: DIE_AFTER_STEP });
  const { ira, model, platform } = bot;
  const answer = crew({
    ...NOTE,
    work: {
      "Your task": [write("note.md", "We launch on TBD.")],
      "Its review found": [write("note.md", "We launch on 3 March.")],
    },
  });
  const count = (rows) => bot.query(`select count(*) as n from ${rows}`)[0].n;

  const lastRecordedAnswer = () => bot.query("select max(ended_at) as at from steps where tokens > 0")[0].at;

  // A life gets one answer, and only once it has lasted, since another step's record may be about to end it.
  let answeredIn: number;
  // An answer that dies on its way to the journal all the same is rightly asked for again.
  const lost = new Set();
  let [requestsBefore, recordedBefore] = [0, null];
  model.on(
    () => true,
    async (request) => {
      const { pid } = bot.child;
      if (answeredIn === pid) return gate().passed;
      answeredIn = pid;
      await sleep(100);
      return request.aborted ? gate().passed : answer(request);
    },
  );

  await bot.send(ira, ira, "sprint a launch note");
  let [killedAfter, approved] = [0, false];
  while (count("steps where name = 'record'") === 0) {
    const ended = await Promise.race([bot.child.exited, sleep(50)]);
    const card = platform.posts(ira).findLast(({ buttons }) => buttons.includes("Approve"));
    if (card && !approved && count("runs where awaits = 'words'") > 0) {
      await platform.click(ira, card, "Approve");
      approved = true;
    }
    if (!ended) continue;
    killedAfter += Number(/steps in the last commit: (\d+)/.exec(ended.stderr)[1]);
    if (lastRecordedAnswer() === recordedBefore) for (const one of model.requests.slice(requestsBefore)) lost.add(one);
    [requestsBefore, recordedBefore] = [model.requests.length, lastRecordedAnswer()];
    bot.spawn();
  }
  await bot.restart({ NODE_OPTIONS: undefined });
  await bot.settle();

  expect(killedAfter).toBeGreaterThanOrEqual(count("steps") - 2);
  expect(
    platform
      .posts(ira)
      .filter(({ text }) => text.startsWith("✓ Done"))
      .map(({ text }) => text),
  ).toEqual([expect.stringContaining("Rounds of fixes: 1")]);
  expect(platform.posts(ira).flatMap(({ file }) => file ?? [])).toEqual([
    { name: "note.md", text: "We launch on 3 March." },
  ]);
  const finished = model.requests
    .filter((request) => request.finished && !lost.has(request))
    .map(({ prompt }) => prompt);
  expect([finished.length, new Set(finished).size]).toEqual([16, 16]);
});
