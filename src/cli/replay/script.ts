import { type ChatRow, findChat, findPerson, type PersonRow } from "../../people/directory.ts";
import { presentId } from "../../people/moving.ts";
import type { Beside } from "../runs/beside.ts";
import { type Recording, runCalled } from "../runs/ids.ts";

/** All that a replay takes from the past. It is plain JSON. */
export interface Script {
  first: Recording;
  /** Among them, those that it started. */
  others: Recording[];
  /** Unset for upkeep, which belongs to no chat. */
  chat?: ChatRow;
  person?: PersonRow;
}

/** A task's prompt was made by the turn that handed it over, so its script begins there. */
export async function scriptOf(beside: Beside, id: string): Promise<Script> {
  const { db } = beside;
  const { run, family } = await runCalled(beside, id);
  const handedOver = ({ name, steps }: Recording): boolean => name === "turn" && steps.at(-1)?.name === "hand over";
  const first = (run.name === "task" && family.find(handedOver)) || run;
  const chat = await findChat(db, await presentId(db, first.chat));
  const person = await findPerson(db, first.person ?? "");
  return { first, others: family.filter((other) => other !== first), chat, person };
}
