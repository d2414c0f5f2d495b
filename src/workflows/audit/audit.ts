import { z } from "zod";
import type { ReadPage } from "../../agents/pages.ts";
import type { Services } from "../../agents/services.ts";
import { lines, numbered, paragraphs } from "../../core/markdown/write.ts";
import type { Text } from "../../core/reply.ts";
import { citationOf, RECHECK } from "../../memory/citation.ts";
import { evidenceOfFact } from "../../memory/evidence.ts";
import type { Fact, Writing } from "../../memory/facts/facts.ts";
import { changeFact, factsAmong } from "../../memory/facts/facts.ts";
import { owns } from "../../memory/facts/relating.ts";
import { auditButtons } from "../../memory/facts/revising.ts";
import { leaveNotice } from "../../memory/notices.ts";
import { answerOf } from "../../outbox/address.ts";
import { audienceOf } from "../../people/audience.ts";
import type { Action } from "../../people/call.ts";
import { action } from "../../people/call.ts";
import { findChat, findPerson } from "../../people/directory.ts";
import type { Voice } from "../../people/voices.ts";
import type { Workflow } from "../../runs/port.ts";
import { resultOf } from "../../runs/port.ts";
import type { SkillInput } from "../skill-input.ts";
import { check, type Finding, UNCHECKED } from "./check.ts";
import { reopenedDecisions } from "./conditions.ts";
import { factsDue } from "./due.ts";

/** `facts` come from a Re-check button. Otherwise it takes those that are due. */
type Asked = Partial<SkillInput> & { facts?: string[] };

export const recheckAction = ({ runs }: Services): Action =>
  action({
    name: RECHECK,
    value: z.array(z.string()),
    async press({ tx, origin, words }, facts) {
      await runs.start("audit", { facts }, { id: `audit ${origin.event}`, origin: { ...origin, skill: "audit" }, tx });
      return { notice: words.audit.checking };
    },
  });

/** Checks facts, and leaves the last word to whoever stated them. In the background it only fills their inboxes. */
export const audit =
  (services: Services, readPage: ReadPage): Workflow<Asked> =>
  async (run, asked) => {
    const { db, clock, outbox, voices } = services;
    const scene = await voices.scene(db, run.origin);
    const { chat, words, timeZone } = scene;

    const picked = await run.step("pick", async (step) => {
      const audience = await audienceOf(services, chat);
      const due = asked.facts ? await factsAmong(db, audience, asked.facts) : await factsDue(db, audience, clock.now());
      step.trace({ sources: due });
      return due.filter(({ status }) => status !== "superseded");
    });
    const findings = await run.parallel("check", picked, async (fact, step) =>
      check(services, readPage, step, { audience: await audienceOf(services, chat), timeZone }, fact),
    );

    const reopened = asked.facts ? [] : await reopenedDecisions(services, run, scene);
    const found = new Map<string, Finding>([
      ...picked.map(({ id }, index): [string, Finding] => [id, resultOf(findings[index]) ?? UNCHECKED]),
      ...reopened.map(({ id, finding }): [string, Finding] => [id, finding]),
    ]);

    await run.step("ask", async () => {
      const audience = await audienceOf(services, chat);
      await db.atomically(async (tx) => {
        const writing = { tx, now: clock.now(), timeZone };
        const asking = [];
        for (const fact of await factsAmong(tx, audience, [...found.keys()])) {
          const finding = found.get(fact.id) ?? UNCHECKED;
          if (await owns(tx, chat, fact.scope)) await note(services, writing, fact, finding);
          asking.push({ id: fact.id, line: await question(services, { ...scene, ...writing }, fact, finding) });
        }
        if (run.origin.background) return;
        const several = asking.length > 1;
        const page = several ? numbered(asking.map(({ line }) => line)) : asking[0]?.line;
        const buttons = asking.map(({ id }, index) => auditButtons(words, id, several ? index + 1 : undefined));
        await outbox.post(
          tx,
          answerOf(run),
          page ? { ...paragraphs(words.audit.title, page, words.audit.whoAnswers), buttons } : words.audit.nothingDue,
        );
      });
    });
  };

async function question(
  services: Services,
  reader: Voice & Writing & { chat: { id: string } },
  fact: Fact,
  { verdict, why }: Finding,
): Promise<Text> {
  return lines(
    await citationOf(services, reader, evidenceOfFact(fact, reader.now)),
    reader.words.audit.found(verdict, why),
  );
}

/** A model can put a fact in doubt, but only a person confirms, changes or drops it. */
async function note(services: Services, writing: Writing, fact: Fact, finding: Finding): Promise<void> {
  const { tx, now } = writing;
  await changeFact(writing, fact, {
    checkedAt: now,
    status: finding.verdict === "changed" || finding.verdict === "reopened" ? "unverified" : fact.status,
  });
  const person = await findPerson(tx, fact.speaker);
  if (!person) return;
  const chat = (await findChat(tx, person.id)) ?? { id: person.id };
  const voice = services.voices.of(chat, person);
  const page = paragraphs(
    voice.words.audit.title,
    await question(services, { ...writing, ...voice, chat }, fact, finding),
  );
  const content = { ...page, buttons: [auditButtons(voice.words, fact.id)] };
  await leaveNotice(tx, { person: person.id, about: fact.id, content, time: now }, [fact, ...finding.sources]);
}
