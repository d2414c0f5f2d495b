import type { Section } from "../agents/context.ts";
import type { Services } from "../agents/services.ts";
import type { Source } from "../core/source.ts";
import { instructionsFor } from "../memory/instructions.ts";
import { lessonsFor, PLAIN_CHAT } from "../memory/learning/lessons.ts";
import { openStepsFor, openStepsIn, stepText } from "../memory/next-steps.ts";
import { notesAbout } from "../memory/notes.ts";
import { entryText, profileOf } from "../memory/profiles.ts";
import type { SessionStartHook } from "./hooks.ts";

const MOST_PROFILES = 6;

const items = <Row extends Source & { outside?: boolean }>(rows: Row[], text: (row: Row) => string): Section["items"] =>
  rows.map((row) => ({ text: text(row), source: row, outside: row.outside }));

/** In the order in which they claim room in the prompt. */
export const sessionStartHooks = ({ db, clock }: Services): SessionStartHook[] => [
  async ({ audience, scene: { person } }) => ({
    title: "Standing instructions, which always hold",
    items: (await instructionsFor(db, audience, person.id)).map((one) => ({
      text: one.forAll ? one.text : `From ${person.name}: ${one.text}`,
      source: one,
      rule: one.text,
    })),
  }),

  async ({ audience, step }) => ({
    title: "Lessons from earlier mistakes, which always hold",
    items: (await lessonsFor(db, audience, step.origin.skill ?? PLAIN_CHAT)).map((lesson) => ({
      text: lesson.text,
      source: lesson,
      rule: lesson.text,
    })),
  }),

  async ({ audience, subject }) => ({
    title: "Notes",
    tokens: 1000,
    items: items(
      await notesAbout(db, audience, subject),
      (note) => `${note.topic} (by ${note.authorName}): ${note.text}`,
    ),
  }),

  async ({ audience, present }) => {
    const profiles: Section["items"] = [];
    for (const [person, name] of [...present].slice(0, MOST_PROFILES)) {
      profiles.push(...items(await profileOf(db, audience, person), (entry) => `${name}: ${entryText(entry)}`));
    }
    return { title: "What people say of themselves", tokens: 300, items: profiles };
  },

  async ({ audience, session, scene }) => ({
    title: "Open next steps from earlier sessions",
    tokens: 200,
    items: items(await openStepsIn(db, audience, session.chat, session.line, clock.now()), (step) =>
      stepText(step, scene.timeZone),
    ),
  }),

  async ({ audience, scene: { chat, person } }) => {
    const mine = chat.type === "private" ? await openStepsFor(db, audience, chat) : [];
    const unread = mine.filter((step) => !step.read && step.scope !== chat.id);
    return { title: `Unread in ${person.name}'s inbox`, tokens: 200, items: items(unread, (step) => step.text) };
  },
];
