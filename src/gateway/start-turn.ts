import type { Services } from "../agents/services.ts";
import type { Message } from "../core/event.ts";
import type { Origin } from "../core/origin.ts";
import type { Source } from "../core/source.ts";
import type { WokenBy } from "../core/wake.ts";
import type { Db } from "../store/db.ts";
import { laneOf } from "./lane.ts";
import type { Route } from "./route.ts";

export interface Turn {
  message: Message;
  route: Route;
  by: WokenBy;
  /** The asker has turned down a skill, and wants a plain answer. */
  plainly?: boolean;
  /** The skill's inputs have been asked for. */
  briefed?: boolean;
  /** Where its words come from, if no person has just typed them. */
  sources?: Source[];
}

/** The items of an album share one turn. */
export const turnId = ({ album }: Message, { chat, event }: Origin): string =>
  album ? `turn ${chat} ${album}` : `turn ${event}`;

export const startTurn = ({ runs }: Services, tx: Db, id: string, turn: Turn, origin: Origin): Promise<void> =>
  runs.start("turn", turn, {
    id,
    origin: { ...origin, skill: turn.route.to === "skill" ? turn.route.name : undefined },
    lane: laneOf(origin),
    tx,
  });
