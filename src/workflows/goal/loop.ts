import { and, desc, eq, gt, isNotNull } from "drizzle-orm";
import { mayGoAhead } from "../../agents/choices.ts";
import { type Equipped, toolsAtHand } from "../../agents/loop/toolbox.ts";
import type { ReadPage } from "../../agents/pages.ts";
import { urlsIn } from "../../agents/pages.ts";
import { assign, type Report } from "../../agents/specialist.ts";
import { checkStanding } from "../../agents/standing.ts";
import { lineOf } from "../../agents/transcript.ts";
import { messageOf } from "../../core/errors.ts";
import { digestOf } from "../../core/json.ts";
import { outside } from "../../core/outside.ts";
import { glimpse } from "../../core/text.ts";
import { durationText, stamp } from "../../core/time.ts";
import { repeats } from "../../memory/facts/gate.ts";
import { sourceOf } from "../../memory/history.ts";
import { needModel } from "../../model/port.ts";
import { promptText } from "../../model/prompt.ts";
import { audienceOf, heard } from "../../people/audience.ts";
import type { Scene } from "../../people/voices.ts";
import type { Step, Workflow } from "../../runs/port.ts";
import { messages } from "../../store/schema/memory.ts";
import type { SkillInput } from "../skill-input.ts";
import { MOST_ROUNDS, readLoop } from "./requests.ts";
import { standingWork } from "./standing-work.ts";

const MOST_FAILURES = 3;
const UNCHANGED = "NO CHANGE";

/** "No change in the API, but the database is down" is news. */
const saysUnchanged = (said: string): boolean => said.includes(UNCHANGED) || /^\W*no changes?\W*$/i.test(said);

/** Looks at something again and again until its time is up, and speaks only when that has changed. */
export const repeatedly =
  (equipped: Equipped, readPage: ReadPage): Workflow<SkillInput> =>
  async (run, { input, context }) => {
    const { db, clock, model, outbox, voices } = equipped;
    const scene = await voices.scene(db, run.origin);
    const { words, timeZone } = scene;
    const say = words.loop;
    const { rules, sources, exposure } = structuredClone(context);
    const { specialist, show, end } = standingWork(equipped, run, scene, "loop", input, sources);
    const asked = readLoop(input);
    if (!asked) return end(say.usage(MOST_ROUNDS));
    const { prompt, every, length, rounds } = asked;
    needModel(model);

    const watcher = await specialist("watcher");
    const budget = await run.step("look at the budget", async () => (await model.room(run.origin, "default")).left);
    const terms = say.terms({
      prompt,
      every: durationText(every),
      length: durationText(length),
      rounds,
      tools: toolsAtHand(equipped, watcher.tools),
      budget,
    });
    if (!(await mayGoAhead(equipped, run, words, terms, sources))) return end(words.goal.notStarted);
    const began = await run.step("begin", async () => clock.now());
    await show(say.running(glimpse(prompt), durationText(every), stamp(began + length, timeZone)));

    let last: { report: Report; said: string; pages?: string } | undefined;
    let [heardUpTo, failures, changes] = ["", 0, 0];
    for (let due = began; due < began + length && failures < MOST_FAILURES; ) {
      await run.sleep(due);
      await checkStanding(equipped, run, sources);
      const seen = await run.step(
        "look",
        (step) => look(equipped, readPage, step, scene, heardUpTo, last?.report.fetched ?? urlsIn(prompt)),
        { onReplay: "skip" },
      );
      // After downtime it looks once, and not once for each round that it missed.
      due = began + (Math.floor((seen.at - began) / every) + 1) * every;
      if (seen.at >= began + length) break;
      if (last && isUnchanged(last, seen)) continue;

      const brief = promptText(
        `It is ${stamp(seen.at, timeZone)}. Look into this: ${prompt}`,
        seen.talk.length > 0 && `Said in the chat meanwhile:\n${seen.talk.join("\n")}`,
        last &&
          `Your last report:\n${outside("last report", last.said)}\nIf nothing that matters has changed, answer just ${UNCHANGED}.`,
      );
      const given = {
        specialist: watcher,
        workspace: run.origin.event,
        rules,
        sources: [...sources, ...seen.sources],
        exposure: { ...exposure, outside: true },
        brief,
      };
      const report = await (await assign(run, given))();
      failures = report.said === undefined ? failures + 1 : 0;
      if (report.said === undefined) continue;
      sources.push(...report.sources.filter(({ id }) => !sources.some((known) => known.id === id)));
      heardUpTo = seen.sources.at(-1)?.id ?? heardUpTo;
      const isNews = !last || (!saysUnchanged(report.said) && !repeats(report.said, last.said));
      const said = isNews || !last ? report.said : last.said;
      last = { report, said, pages: report.fetched.every((url) => seen.urls.includes(url)) ? seen.pages : undefined };
      if (!isNews) continue;
      changes++;
      await run.step("report", (step) => {
        step.trace({ sources });
        return outbox.post(db, { ...run.origin, key: step.key }, { markdown: said });
      });
    }
    await end(
      say.ended(glimpse(prompt), changes, failures === MOST_FAILURES),
      failures === MOST_FAILURES ? "failed" : "done",
    );
  };

type Seen = Awaited<ReturnType<typeof look>>;

/** What code can see without a model: the chat's new talk, and a digest of the pages that were read last time. */
async function look(
  equipped: Equipped,
  readPage: ReadPage,
  step: Step,
  { chat, timeZone }: Scene,
  after: string,
  urls: string[],
) {
  const fresh = and(
    eq(messages.chat, chat.id),
    gt(messages.id, after),
    isNotNull(messages.author),
    heard(messages.id, messages.chat),
  );
  const said = (
    await equipped.db
      .select()
      .from(messages)
      .where(fresh)
      .orderBy(desc(messages.id))
      .limit(30)
      .all(await audienceOf(equipped, chat))
  ).reverse();
  const pages = await Promise.all(urls.map((url) => readPage(url, step.signal).then(({ text }) => text, messageOf)));
  step.trace({ sources: said.map(sourceOf) });
  return {
    at: equipped.clock.now(),
    talk: said.map((one) => lineOf(one, timeZone, 100)),
    sources: said.map(sourceOf),
    urls,
    pages: digestOf(pages),
  };
}

/** True if all that the last round looked at is as it was. What other tools would give cannot be known without asking. */
function isUnchanged({ report: { used, fetched }, pages }: { report: Report; pages?: string }, seen: Seen): boolean {
  const heedsTalk = fetched.length === 0 || used.includes("search");
  const isKnowable = used.every((name) => ["read_page", "read_file", "search"].includes(name));
  return isKnowable && (fetched.length === 0 || pages === seen.pages) && !(heedsTalk && seen.talk.length > 0);
}
