import type { Services } from "../agents/services.ts";
import { SECOND } from "../core/clock.ts";
import type { Origin } from "../core/origin.ts";
import type { Desk } from "../people/call.ts";
import type { Workflow } from "../runs/port.ts";
import { startTurn, type Turn, turnId } from "./start-turn.ts";

/** A flood is asking faster than the answers come. */
const MOST_UNANSWERED = 10;
const PAUSE = 2 * SECOND;

/**
 * Starts a message's turn, or holds it back in a lane of its author's own, where it delays nobody else.
 * False if the album that it belongs to has its turn already.
 */
export async function startUnlessFlooded(services: Services, desk: Desk, turn: Turn, origin: Origin): Promise<boolean> {
  const { author, album } = turn.message;
  const id = turnId(turn.message, origin);
  const unfinished = await services.runs.unfinished({ person: author.id, active: true }, desk.tx);
  if (album && unfinished.some((run) => run.id === id || run.id === `held ${id}`)) return false;

  const held = unfinished.some((run) => run.name === "held");
  const flooding = held || unfinished.filter((run) => run.name === "turn").length >= MOST_UNANSWERED;
  if (!flooding || author.is === "operator") {
    await startTurn(services, desk.tx, id, turn, origin);
    return true;
  }
  if (!held) await desk.tell(`flood ${origin.event}`, origin, (words) => words.turn.slowDown(author.name));
  await services.runs.start("held", { id, turn }, { id: `held ${id}`, origin, lane: `held ${author.id}`, tx: desk.tx });
  return true;
}

export const heldTurn =
  (services: Services): Workflow<{ id: string; turn: Turn }> =>
  async (run, { id, turn }) => {
    await run.step("pause", (step) => services.clock.sleep(PAUSE, step.signal));
    await run.step("start the turn", () => startTurn(services, services.db, id, turn, run.origin));
  };
