import type { Equipped } from "../agents/loop/toolbox.ts";
import type { SessionStartHook } from "../automation/hooks.ts";
import type { Action, Command } from "../people/call.ts";
import type { Run } from "../runs/port.ts";

/** A command that has slow work to do once it has answered, while it still holds the thread's lane. */
export type TurnCommand = Command & { after?(run: Run): Promise<void> };

/** The services, and what the other folders contribute. */
export interface Gateway extends Equipped {
  commands: TurnCommand[];
  actions: Action[];
  startHooks: SessionStartHook[];
}
