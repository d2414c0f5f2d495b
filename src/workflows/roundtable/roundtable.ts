import { giveAnswer, sayStep } from "../../agents/answer.ts";
import type { ReadPage } from "../../agents/pages.ts";
import { pagesLinkedIn, urlsIn } from "../../agents/pages.ts";
import type { Persona } from "../../agents/personas.ts";
import { progressCard } from "../../agents/progress.ts";
import { askTheAsker } from "../../agents/question.ts";
import type { Services } from "../../agents/services.ts";
import { lines } from "../../core/markdown/write.ts";
import type { Reply, Text } from "../../core/reply.ts";
import type { Words } from "../../core/words/index.ts";
import { keepWork } from "../../memory/works.ts";
import { costOf } from "../../model/cost.ts";
import { needModel } from "../../model/port.ts";
import { answerOf } from "../../outbox/address.ts";
import type { Run, Workflow } from "../../runs/port.ts";
import type { SkillInput } from "../skill-input.ts";
import { resultCard } from "./card.ts";
import { challenge } from "./challenge.ts";
import { frame, tableNamed } from "./frame.ts";
import { type Minutes, present } from "./minutes.ts";
import { open, QUORUM } from "./opening.ts";
import { sumUp } from "./summary.ts";

const PAGE_TOKENS = 1500;

const show = ({ db, outbox }: Services, run: Run, words: Words, text: Text): Promise<void> =>
  outbox.draft(db, answerOf(run), progressCard(text, run.id, words));

export const readLinks = ({ model }: Services, readPage: ReadPage, run: Run, text: string): Promise<string[]> =>
  urlsIn(text).length > 0
    ? run.step("read the links", (step) =>
        pagesLinkedIn(readPage, step, text, Math.min(PAGE_TOKENS, model.contextTokens("default") / 8)),
      )
    : Promise.resolve([]);

export const roundtable =
  (services: Services, readPage: ReadPage): Workflow<SkillInput> =>
  async (run, { input, context }) => {
    const { db, model, library, voices } = services;
    const { words } = await voices.scene(db, run.origin);
    const say = (reply: Reply): Promise<void> => sayStep(services, run, reply);
    needModel(model);

    const personas = await run.step("look at the personas", async () => library.personas, { onReplay: "redo" });
    const { topic, table, unknown } = tableNamed(personas, input);
    if (unknown) return say(words.roundtable.noSuchPersona(unknown));
    if (table && table.length < QUORUM) return say(words.roundtable.tooFew);
    if (!topic && context.talk.length === 0) return say(words.turn.skillUsage("roundtable"));

    const framing = (asked: string) =>
      run.step(
        "frame",
        async (step) => {
          await show(services, run, words, words.roundtable.framing);
          return frame(model, step, personas, asked, context, words);
        },
        { onReplay: "redo" },
      );
    const sources = [...context.sources];
    let framed = await framing(topic);
    if (framed.ask) {
      const response = await askTheAsker(services, run, words.work.question(framed.ask), sources);
      if (!response) return say(words.work.unanswered);
      sources.push(response.source);
      framed = await framing(`${topic}\n(Asked: ${framed.ask}) ${response.text}`);
    }

    const material = [
      ...context.files,
      ...(await readLinks(services, readPage, run, context.exposure.typed.join("\n"))),
    ];
    const minutes = {
      frame: framed.frame,
      seats: [],
      rules: context.rules,
      material,
      sources,
      shaky: [],
      outside: context.exposure.outside || material.length > 0,
    };
    const recalled = new Set(context.evidence.map(({ id }) => id));
    await sit(
      services,
      run,
      table ?? framed.panel,
      minutes,
      sources.flatMap(({ id }) => (recalled.has(id) ? [] : id)),
    );
  };

/** From the openings to the result. */
export async function sit(
  services: Services,
  run: Run,
  table: Persona[],
  start: Minutes,
  unheard: string[],
  asker = run.origin.person ?? "",
): Promise<void> {
  const { db, clock, model, voices } = services;
  const { chat, words } = await voices.scene(db, run.origin);
  const minutes: Minutes = {
    ...structuredClone(start),
    seats: table.map(({ id, name }) => ({ id, name })),
    summary: undefined,
  };
  const { question } = minutes.frame;
  const announce = (phase: Text): Promise<void> =>
    run.step("show", () => show(services, run, words, lines(words.roundtable.title(question), phase)));

  await announce(words.roundtable.opening(table.map(({ name }) => words.shipped(name))));
  const [failure] = await open(services, run, table, minutes, unheard);
  if (present(minutes.seats).length < QUORUM) throw failure;
  await announce(words.roundtable.challenging);
  await challenge(services, run, table, minutes);
  minutes.summary = await run.step("sum up", (step) => sumUp(model, step, minutes));

  await run.step("answer", (step) =>
    db.atomically(async (tx) => {
      const { sources, outside } = minutes;
      const work = {
        id: run.id,
        run: run.id,
        kind: "roundtable",
        status: "pending",
        scope: chat.id,
        asker,
        title: question,
        time: clock.now(),
      } as const;
      await keepWork(tx, { ...work, record: minutes }, sources);
      await giveAnswer(services, tx, step, resultCard(words, run.id, minutes, await costOf(tx, run.origin.event)), {
        sources: [...sources, work],
        outside,
      });
    }),
  );
}
