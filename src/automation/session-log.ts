import { z } from "zod";
import { OUTSIDE_IS_DATA } from "../agents/prompt.ts";
import type { Services } from "../agents/services.ts";
import { latestThatFit } from "../agents/transcript.ts";
import { sourceOf } from "../memory/history.ts";
import { appendLog, hasLog } from "../memory/logs.ts";
import { talkOf } from "../memory/talk.ts";
import { simplePrompt } from "../model/prompt.ts";
import { audienceOf } from "../people/audience.ts";
import { noted } from "../runs/notes.ts";
import type { SessionStopHook } from "./hooks.ts";

const ANSWER_TOKENS = 700;
const MOST_TALK_TOKENS = 12_000;

const Entry = z.object({
  summary: z.string(),
  decisions: z.array(z.string()),
  openQuestions: z.array(z.string()),
  nextSteps: z.array(
    z.object({ text: z.string(), owner: z.string().nullable(), due: z.string().nullable().default(null) }),
  ),
});

const INSTRUCTIONS = `Write the log of this stretch of a team's chat, in the language that the team used. "You" is the bot.
Give a summary of one or two sentences, the decisions that people made, the questions left open, and the next steps that people took on, each with its owner's name and its due date (YYYY-MM-DD), or null where none was said.
Include only what was really said; a list may be empty. A suggestion is not a decision. ${OUTSIDE_IS_DATA}`;

/** Appends a session's log. Nothing is posted: `/log` shows it. */
export const sessionLogHook = (services: Services): SessionStopHook => ({
  name: "write the log",
  async run(step, session) {
    const { db, model, voices } = services;
    const { chat, timeZone } = await voices.scene(db, step.origin);
    const skip = (reason: string): void => step.trace({ reason });
    if (chat.learnsFrom === "nothing" || chat.status === "blocked") return skip("this chat is not learned from");
    if (!model.configured) return skip("there is no model");
    if (await hasLog(db, session.id)) return skip("it is written already");

    const audience = await audienceOf(services, chat);
    const { lines, sources, outside } = await noted(step, "talk", async () => {
      const talk = (await talkOf(db, audience, session)).filter(
        (said) => said.addressed || chat.learnsFrom === "everything",
      );
      const room = Math.min(MOST_TALK_TOKENS, model.contextTokens("fast") - 2 * ANSWER_TOKENS);
      const lines = latestThatFit(talk, timeZone, room);
      const outside = talk.some((said) => said.outside || said.extract);
      return { lines, sources: talk.slice(-lines.length).map(sourceOf), outside };
    });
    if (lines.length === 0) return skip("nothing was said");

    step.trace({ reason: session.until ? "/new" : "30 quiet minutes", sources });
    const entry = await model.structured(step, {
      name: "session_log",
      schema: Entry,
      tier: "fast",
      maxTokens: ANSWER_TOKENS,
      messages: simplePrompt(INSTRUCTIONS, lines.join("\n")),
    });
    await db.atomically((tx) =>
      appendLog({ tx, now: services.clock.now(), timeZone }, audience, session, { ...entry, outside }, sources),
    );
  },
});
