import { eq, inArray, ne } from "drizzle-orm";
import type { Library } from "../../agents/library.ts";
import type { Services } from "../../agents/services.ts";
import { skillsFor } from "../../agents/skills/finding.ts";
import { bullets, code, joined, lines, md, paragraphs } from "../../core/markdown/write.ts";
import type { Text } from "../../core/reply.ts";
import type { Source } from "../../core/source.ts";
import { leaveNotice } from "../../memory/notices.ts";
import type { Call, Command } from "../../people/call.ts";
import { owners } from "../../people/directory.ts";
import type { Workflow } from "../../runs/port.ts";
import { rowsIn } from "../../store/counting.ts";
import { cases, facts, instructions } from "../../store/schema/knowledge.ts";
import { lessons } from "../../store/schema/learning.ts";
import { messages, notes, profileEntries, sessionLogs } from "../../store/schema/memory.ts";
import { readValue, writeValue } from "../../store/values.ts";
import type { Tool } from "../../tools/tool.ts";
import type { Graded } from "./grades.ts";
import { graded } from "./grades.ts";
import { AREAS, doubtAt, doubtNow, measure, noteDoubt, WEEK } from "./measures.ts";
import { alwaysAgreeing, criticsDecline, neverRefused, unusedSkills, unusedTools } from "./signs.ts";

/** Of weeks in a row in which the critics' pass rate fell. */
const FALLS = { toWarn: 2, toTell: 3 };
const TOLD = "told of the critics";

export interface Health {
  grades: Graded[];
  memory: Record<"messages" | "facts" | "notes" | "profiles" | "instructions" | "logs" | "cases" | "lessons", number>;
  /** What is worth a look, in words. */
  signs: Text[];
  /** The learned skills that the signs may name. */
  sources: Source[];
}

export async function healthOf(
  { library, tools }: { library: Library; tools: Tool[] },
  { tx, audience, now, words: { health: say } }: Pick<Call, "tx" | "audience" | "now" | "words">,
): Promise<Health> {
  const thisWeek = { ...(await measure(tx, now)), memory: await doubtNow(tx, now) };
  const lastWeek = { ...(await measure(tx, now - WEEK)), memory: await doubtAt(tx, now - WEEK) };
  const skills = await skillsFor(library, tx, audience);
  const decline = await criticsDecline(tx, library, now);
  const named = (names: string[], sign: (names: Text) => Text): Text[] =>
    names.length > 0 ? [sign(joined([...names.slice(0, 12).map(code), names.length > 12 && "…"], ", "))] : [];
  return {
    grades: AREAS.map((area) => graded(area, thisWeek[area], lastWeek[area])),
    memory: {
      messages: await rowsIn(tx, messages),
      facts: await rowsIn(tx, facts, ne(facts.status, "superseded")),
      notes: await rowsIn(tx, notes, eq(notes.current, true)),
      profiles: await rowsIn(tx, profileEntries),
      instructions: await rowsIn(tx, instructions),
      logs: await rowsIn(tx, sessionLogs),
      cases: await rowsIn(tx, cases),
      lessons: await rowsIn(tx, lessons, inArray(lessons.status, ["trial", "verified"])),
    },
    signs: [
      ...(decline.length > FALLS.toWarn ? [say.criticsFalling(decline)] : []),
      ...named(await neverRefused(tx), say.neverRefused),
      ...named(await alwaysAgreeing(tx, library), say.alwaysAgreeing),
      ...named(await unusedSkills(tx, skills), say.unusedSkills),
      ...named(await unusedTools(tx, tools), say.unusedTools),
    ],
    sources: skills.flatMap(({ learned }) => learned ?? []),
  };
}

/** `tools` is a function because one of them offers the commands. */
export const healthCommand = ({ library }: Services, tools: () => Tool[]): Command => ({
  name: "health",
  needs: "admin",
  personal: () => true,
  async run(call) {
    const { health: say } = call.words;
    const { grades, memory, signs, sources } = await healthOf({ library, tools: tools() }, call);
    const listed = grades.map(({ area, grade = "–", now, before }) =>
      lines(
        md`**${grade} · ${say.areas[area]}** ${say.figures(area, now, before)}`,
        ["B", "C"].includes(grade) && md`→ ${say.advice[area]}`,
      ),
    );
    return { ...paragraphs(md`**${say.title}**`, lines(...listed), say.held(memory), bullets(signs)), sources };
  },
});

/** Runs daily. A decline that goes on is told again after a week. */
export const watchHealth =
  (services: Services): Workflow<null> =>
  (run) =>
    run.step("look at the trends", () =>
      services.db.atomically(async (tx) => {
        const time = services.clock.now();
        await noteDoubt(tx, time);
        const decline = await criticsDecline(tx, services.library, time);
        if (decline.length <= FALLS.toTell || time < Number(await readValue(tx, TOLD)) + WEEK) return;
        await writeValue(tx, TOLD, `${time}`);
        for (const { id: person } of await owners(tx)) {
          const content = (await services.voices.in(tx, person)).words.health.criticsFalling(decline);
          await leaveNotice(tx, { person, about: TOLD, content, time });
        }
      }),
    );
