import { join } from "node:path";
import { continueAction, taskRun } from "../agents/chat.ts";
import { compare } from "../agents/extraction.ts";
import { planTool } from "../agents/loop/plan.ts";
import type { ReadPage } from "../agents/pages.ts";
import { personasCommand } from "../agents/persona-command.ts";
import { answerCommand } from "../agents/question.ts";
import type { Services } from "../agents/services.ts";
import { assignment } from "../agents/specialist.ts";
import { forget, retain } from "../automation/forgetting.ts";
import { sessionFactsHook } from "../automation/session-facts.ts";
import { sessionLogHook } from "../automation/session-log.ts";
import { sessionStartHooks } from "../automation/session-start.ts";
import { sessionLife } from "../automation/sessions.ts";
import { consider } from "../gateway/attention.ts";
import { clickTurn } from "../gateway/click.ts";
import { commandTurn } from "../gateway/command.ts";
import { commandTool } from "../gateway/command-tool.ts";
import { endings } from "../gateway/endings.ts";
import { heldTurn } from "../gateway/flood.ts";
import type { Gateway } from "../gateway/gateway.ts";
import { helpCommand } from "../gateway/help.ts";
import { doneAction, inboxCommand } from "../gateway/inbox.ts";
import { proposalAction } from "../gateway/proposal.ts";
import { turn } from "../gateway/turn.ts";
import { usageCommand } from "../gateway/usage.ts";
import { welcome } from "../gateway/welcome.ts";
import { whyCommand } from "../gateway/why.ts";
import { aboutCommand, searchCommand } from "../memory/asking.ts";
import { forgetting } from "../memory/control/forget.ts";
import { memoryCommand } from "../memory/control/listing.ts";
import { retention } from "../memory/control/retention.ts";
import { shareAction, shareCommand } from "../memory/control/share.ts";
import { rememberCommand } from "../memory/facts/remember.ts";
import { revising } from "../memory/facts/revising.ts";
import { alwaysCommand } from "../memory/instructions.ts";
import { logCommand } from "../memory/logs.ts";
import { noteCommand } from "../memory/note-command.ts";
import { meCommand } from "../memory/profiles.ts";
import { embeddingWorkflows } from "../memory/search/embeddings.ts";
import { budgetCommand } from "../model/budget/command.ts";
import { raiseAction } from "../model/budget/raising.ts";
import { adminCommand } from "../people/admin.ts";
import { kindAction } from "../people/groups.ts";
import { linkAction, linkCommand } from "../people/linking.ts";
import { settingsCard } from "../people/settings.ts";
import { knockAction } from "../people/strangers.ts";
import { wakingCommands } from "../people/waking.ts";
import type { OnBadEnd, Workflow } from "../runs/port.ts";
import { answering } from "../tools/approvals/answering.ts";
import { secretsHook, type ToolHook } from "../tools/hooks.ts";
import { mcpCatalogue } from "../tools/mcp/index.ts";
import { searchTool } from "../tools/search.ts";
import { sendingTools } from "../tools/sending.ts";
import type { Tool } from "../tools/tool.ts";
import type { Lookup } from "../tools/web/address.ts";
import { fetchPage, webTools } from "../tools/web/index.ts";
import { workspaceTools } from "../tools/workspace/tools.ts";
import { workspaces } from "../tools/workspace/workspace.ts";
import { audit, recheckAction } from "../workflows/audit/audit.ts";
import { distil, distilAction } from "../workflows/distil/distil.ts";
import { fetchAction, fetchPast } from "../workflows/distil/past.ts";
import { postmortem } from "../workflows/postmortem.ts";
import { reviseCommand } from "../workflows/revise.ts";
import { anotherRound } from "../workflows/roundtable/another-round.ts";
import { ask } from "../workflows/roundtable/ask.ts";
import { roundtableAction } from "../workflows/roundtable/deciding.ts";
import { roundtable } from "../workflows/roundtable/roundtable.ts";
import { sprintAction } from "../workflows/sprint/actions.ts";
import { publication, revision } from "../workflows/sprint/afterwards.ts";
import { sprint } from "../workflows/sprint/sprint.ts";
import type { Settings } from "./settings.ts";

/** The workflows that a `SKILL.md` may bind to. */
export const SKILL_WORKFLOWS = ["roundtable", "sprint", "ask", "distil", "audit", "postmortem"];

/** What whoever starts the bot may add to it. */
export interface Extras {
  tools?: Tool[];
  hooks?: ToolHook[];
  /** Resolves host names for the web tools. */
  lookup?: Lookup;
}

/** Collects every folder's commands, button handlers, hooks and workflows. */
export function wire(
  services: Services,
  settings: Settings,
  extras: Extras,
): {
  gateway: Gateway;
  workflows: Record<string, Workflow>;
  onBadEnd: OnBadEnd;
} {
  const sessions = sessionLife(services, [sessionLogHook(services), sessionFactsHook(services)]);
  const card = settingsCard(services.voices);
  const { onBadEnd, stopCommand, actions: endingActions } = endings(services);

  const approving = answering(services);
  const [revise, forgets, retains] = [revising(services), forgetting(services), retention(services.runs)];
  const others = [
    noteCommand,
    meCommand,
    inboxCommand,
    sessions.newCommand,
    stopCommand,
    card.command,
    logCommand,
    whyCommand(services),
    ...wakingCommands,
    searchCommand(services),
    rememberCommand(services),
    aboutCommand(services),
    ...revise.commands,
    alwaysCommand,
    memoryCommand,
    shareCommand(services),
    forgets.command,
    retains.command,
    linkCommand,
    personasCommand(services.library),
    answerCommand(services),
    reviseCommand(services),
    ...approving.commands,
    usageCommand(settings.budget.timeZone),
    budgetCommand(settings.budget),
    adminCommand,
  ];
  const commands = [helpCommand(services.library, others), ...others];
  const commanding = commandTool(services, commands);
  const web = webTools(settings.web, { model: services.model, lookup: extras.lookup });
  const readPage: ReadPage = (url, signal) => fetchPage(url, settings.web, { signal, lookup: extras.lookup });
  const gateway: Gateway = {
    ...services,
    commands,
    tools: [
      searchTool(services),
      commanding.tool,
      ...web,
      planTool,
      ...workspaceTools(),
      ...sendingTools(services),
      ...(extras.tools ?? []),
    ],
    hooks: [secretsHook(services.redact), ...(extras.hooks ?? [])],
    mcp: mcpCatalogue(settings.mcp, services),
    workspaces: workspaces(join(settings.home, "workspaces")),
    actions: [
      knockAction,
      kindAction,
      doneAction,
      proposalAction(services),
      approving.action,
      commanding.undoAction,
      continueAction(services),
      raiseAction,
      revise.action,
      forgets.action,
      retains.action,
      shareAction,
      linkAction,
      recheckAction(services),
      distilAction(services),
      fetchAction(services),
      roundtableAction(services),
      sprintAction(services),
      ...card.actions,
      ...endingActions,
    ],
    startHooks: sessionStartHooks(services),
  };

  // These names are stored with every run. See `Workflow` before changing a workflow's steps.
  const workflows = {
    turn: turn(gateway),
    task: taskRun(gateway),
    command: commandTurn(gateway),
    click: clickTurn(gateway),
    held: heldTurn(services),
    consider: consider(services),
    welcome: welcome(services),
    session: sessions.watch,
    ...embeddingWorkflows(services),
    compare: compare(services),
    past: fetchPast(services),
    forget: forget(gateway),
    retain: retain(gateway),
    roundtable: roundtable(services, readPage),
    round: anotherRound(services, readPage),
    ask: ask(services),
    sprint: sprint(gateway),
    assignment: assignment(gateway),
    revision: revision(gateway),
    publication: publication(gateway),
    distil: distil(services),
    audit: audit(services, readPage),
    postmortem: postmortem(services),
  };
  return { gateway, workflows, onBadEnd };
}
