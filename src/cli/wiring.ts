import type { Services } from "../agents/services.ts";
import { sessionLogHook } from "../automation/session-log.ts";
import { sessionStartHooks } from "../automation/session-start.ts";
import { sessionLife } from "../automation/sessions.ts";
import { consider } from "../gateway/attention.ts";
import { clickTurn } from "../gateway/click.ts";
import { commandTurn } from "../gateway/command.ts";
import { endings } from "../gateway/endings.ts";
import { heldTurn } from "../gateway/flood.ts";
import type { Gateway } from "../gateway/gateway.ts";
import { helpCommand } from "../gateway/help.ts";
import { doneAction, inboxCommand } from "../gateway/inbox.ts";
import { proposalAction } from "../gateway/proposal.ts";
import { turn } from "../gateway/turn.ts";
import { welcome } from "../gateway/welcome.ts";
import { whyCommand } from "../gateway/why.ts";
import { forgetCommand } from "../memory/forget.ts";
import { logCommand } from "../memory/logs.ts";
import { noteCommand } from "../memory/note-command.ts";
import { meCommand } from "../memory/profiles.ts";
import { adminCommand } from "../people/admin.ts";
import { kindAction } from "../people/groups.ts";
import { settingsCard } from "../people/settings.ts";
import { knockAction } from "../people/strangers.ts";
import { wakingCommands } from "../people/waking.ts";
import type { OnBadEnd, Workflow } from "../runs/port.ts";
import { roundtable } from "../workflows/roundtable/roundtable.ts";

/** The workflows that a `SKILL.md` may bind to. */
export const SKILL_WORKFLOWS = { roundtable };

/** Collects every folder's commands, button handlers, hooks and workflows. */
export function wire(services: Services): {
  gateway: Gateway;
  workflows: Record<string, Workflow>;
  onBadEnd: OnBadEnd;
} {
  const sessions = sessionLife(services, [sessionLogHook(services)]);
  const settings = settingsCard(services.voices);
  const { onBadEnd, stopCommand, actions: endingActions } = endings(services);

  const commands = [
    noteCommand,
    meCommand,
    inboxCommand,
    sessions.newCommand,
    stopCommand,
    settings.command,
    logCommand,
    whyCommand(services),
    ...wakingCommands,
    forgetCommand,
    adminCommand,
  ];
  const gateway: Gateway = {
    ...services,
    commands: [helpCommand(services.library, commands), ...commands],
    actions: [knockAction, kindAction, doneAction, proposalAction(services), ...settings.actions, ...endingActions],
    startHooks: sessionStartHooks(services),
  };

  // These names are stored with every run. See `Workflow` before changing a workflow's steps.
  const workflows = {
    turn: turn(gateway),
    command: commandTurn(gateway),
    click: clickTurn(gateway),
    held: heldTurn(services),
    consider: consider(services),
    welcome: welcome(services),
    session: sessions.watch,
    ...Object.fromEntries(Object.entries(SKILL_WORKFLOWS).map(([name, workflow]) => [name, workflow(services)])),
  };
  return { gateway, workflows, onBadEnd };
}
