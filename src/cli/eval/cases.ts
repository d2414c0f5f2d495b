import { asc, eq } from "drizzle-orm";
import { SetupError } from "../../core/errors.ts";
import { glimpse } from "../../core/text.ts";
import { stamp } from "../../core/time.ts";
import { sources } from "../../store/schema/memory.ts";
import { evals } from "../../store/schema/operating.ts";
import { counted } from "../counted.ts";
import type { Script } from "../replay/script.ts";
import type { Beside } from "../runs/beside.ts";
import { plain } from "../runs/ids.ts";
import { aboutOf, titleOf } from "../runs/list.ts";
import { table } from "../runs/text.ts";
import { type Assertion, assertionText } from "./assertions.ts";

/** A run that was kept as a test. It needs nothing of the run's trace. */
export interface EvalCase {
  id: string;
  name: string;
  script: Script;
  assertions: Assertion[];
}

/** Those with these names, or with none given, all. */
export async function casesCalled({ db }: Pick<Beside, "db">, names: string[] = []): Promise<EvalCase[]> {
  const rows = await db.select().from(evals).orderBy(asc(evals.id));
  const all = rows.map(({ id, name, content }) => ({ id, name, ...(content as Omit<EvalCase, "id" | "name">) }));
  const called = (typed: string): EvalCase | undefined => all.find(({ name }) => plain(name) === plain(typed));
  if (names.length === 0) return all;
  // A name with spaces is often typed without quotes.
  const whole = called(names.join(" "));
  const found = whole ? [whole] : names.map((typed) => called(typed) ?? unknown(typed));
  return [...new Set(found)];
}

function unknown(typed: string): never {
  throw new SetupError(`No case is called "${plain(typed)}". samovar eval list shows them.`);
}

export const NO_CASES = "There are no cases yet. Find a run with samovar runs, and keep it with samovar eval add ID.";

/** `samovar eval list`. */
export async function listCases(beside: Beside, { json }: { json?: boolean }): Promise<void> {
  const cases = await casesCalled(beside);
  if (json) {
    const records = cases.map(({ name, script: { first }, assertions }) => ({
      name,
      workflow: first.name,
      skill: first.origin.skill ?? null,
      chat: first.chat,
      about: aboutOf(first),
      recorded: new Date(first.startedAt).toISOString(),
      assertions,
    }));
    return beside.printJson(records);
  }
  const rows = cases.map(({ name, script: { first }, assertions }) => [
    name,
    titleOf(first),
    stamp(first.startedAt, beside.settings.defaults.timeZone),
    glimpse(aboutOf(first), 40),
    assertions.map(assertionText).join("; "),
  ]);
  beside.print(rows.length > 0 ? table([["NAME", "RUN", "RECORDED", "ABOUT", "ASSERTS"], ...rows]) : NO_CASES);
}

/** `samovar eval remove`. If one name is unknown, nothing is removed. */
export async function removeCases(beside: Beside, names: string[]): Promise<void> {
  const cases = await casesCalled(beside, names);
  await beside.db.atomically(async (tx) => {
    for (const { id } of cases) {
      await tx.delete(evals).where(eq(evals.id, id));
      await tx.delete(sources).where(eq(sources.item, id));
    }
  });
  beside.print(`Removed ${counted(cases.length, "case")}: ${cases.map(({ name }) => name).join(", ")}.`);
}
