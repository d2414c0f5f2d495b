import type { Equipped } from "../agents/loop/toolbox.ts";
import type { SessionStartHook } from "../automation/hooks.ts";
import type { Action, Command } from "../people/call.ts";
import type { Run, Step } from "../runs/port.ts";

/** A command with slow work to do, which cannot be done in its transaction. */
export interface TurnCommand extends Command {
  /** Gets what it needs from the network. It may return the command to run in its place. */
  readied?(step: Step, args: string): Promise<Command | undefined>;
  /** Runs once it has answered, while it still holds the thread's lane. */
  after?(run: Run): Promise<void>;
}

/** The services, and what the other folders contribute. */
export interface Gateway extends Equipped {
  commands: TurnCommand[];
  actions: Action[];
  startHooks: SessionStartHook[];
}
