import { continueAction } from "../agents/chat.ts";
import { termsAction } from "../agents/choices.ts";
import { planTool } from "../agents/loop/plan.ts";
import type { ReadPage } from "../agents/pages.ts";
import { personasCommand } from "../agents/persona-command.ts";
import { answerCommand } from "../agents/question.ts";
import type { Services } from "../agents/services.ts";
import { readSkillTool } from "../agents/skills/resources.ts";
import { healthCommand, watchHealth } from "../automation/health/health.ts";
import { toolUseHook } from "../automation/health/signs.ts";
import { operatorHooks } from "../automation/operator-hooks.ts";
import { contextRules, toolRules } from "../automation/rules/acting.ts";
import { ruleList } from "../automation/rules/command.ts";
import { reminderAction } from "../automation/schedules/job.ts";
import { scheduleList } from "../automation/schedules/listing.ts";
import { scheduling } from "../automation/schedules/setting.ts";
import { sessionFactsHook } from "../automation/session-facts.ts";
import { sessionLogHook } from "../automation/session-log.ts";
import { sessionStartHooks } from "../automation/session-start.ts";
import { sessionLife } from "../automation/sessions.ts";
import { dashboardCommand } from "../dashboard/sign-in.ts";
import { commandTool } from "../gateway/command-tool.ts";
import { endings } from "../gateway/endings.ts";
import { wrongCommand } from "../gateway/feedback.ts";
import type { Gateway, TurnCommand } from "../gateway/gateway.ts";
import { helpCommand } from "../gateway/help.ts";
import { doneAction, inboxCommand } from "../gateway/inbox.ts";
import { proposalAction } from "../gateway/proposal.ts";
import { usageCommand } from "../gateway/usage.ts";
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
import type { Workspaces } from "../tools/workspace/workspace.ts";
import { recheckAction } from "../workflows/audit/audit.ts";
import { previewAction } from "../workflows/digest/digest.ts";
import { distilAction } from "../workflows/distil/distil.ts";
import { fetchAction } from "../workflows/distil/past.ts";
import { briefAction } from "../workflows/interview.ts";
import { lessonList } from "../workflows/learning/deciding.ts";
import { draftDecision } from "../workflows/learning/draft-card.ts";
import { draftAction } from "../workflows/learning/drafting.ts";
import { skillCommand, skillsCommand } from "../workflows/learning/skill-commands.ts";
import { reviseCommand } from "../workflows/revise.ts";
import { roundtableAction } from "../workflows/roundtable/deciding.ts";
import { sprintAction } from "../workflows/sprint/actions.ts";
import type { Settings } from "./settings.ts";
import { workflowsOf } from "./workflows.ts";

/** What whoever starts the bot may add to it. */
export interface Extras {
  tools?: Tool[];
  hooks?: ToolHook[];
  /** Resolves host names for the web tools. */
  lookup?: Lookup;
  /** False leaves every tick to `Bot.tick`. */
  ticking?: boolean;
}

/** Collects every folder's commands, button handlers, hooks and workflows. */
export function wire(
  services: Services,
  settings: Settings,
  extras: Extras & { workspaces: Workspaces },
): {
  gateway: Gateway;
  workflows: Record<string, Workflow>;
  onBadEnd: OnBadEnd;
} {
  const operator = operatorHooks(services, settings.hooks, settings.home);
  const sessions = sessionLife(services, [...operator.stop, sessionLogHook(services), sessionFactsHook(services)]);
  const { commands, actions, onBadEnd } = controls(services, settings, sessions.newCommand, () => gateway.tools);
  const commanding = commandTool(services, commands);
  const web = webTools(settings.web, { model: services.model, lookup: extras.lookup });
  const gateway: Gateway = {
    ...services,
    commands,
    tools: [
      searchTool(services),
      commanding.tool,
      ...web,
      planTool,
      readSkillTool(services),
      ...workspaceTools(),
      ...sendingTools(services),
      ...(extras.tools ?? []),
    ],
    hooks: [
      secretsHook(services.redact),
      toolUseHook(services),
      toolRules(services),
      ...operator.tool,
      ...(extras.hooks ?? []),
    ],
    mcp: mcpCatalogue(settings.mcp, services),
    workspaces: extras.workspaces,
    actions: [...actions, commanding.undoAction],
    startHooks: [contextRules(services), ...operator.start, ...sessionStartHooks(services)],
  };

  const readPage: ReadPage = (url, signal) => fetchPage(url, settings.web, { signal, lookup: extras.lookup });
  return {
    gateway,
    workflows: {
      ...workflowsOf(gateway, readPage, settings),
      session: sessions.watch,
      health: watchHealth(services),
    },
    onBadEnd,
  };
}

/** What people type and press. The model sees the commands in this order, and `gateway/help.ts` gives each its heading. */
function controls(
  services: Services,
  settings: Settings,
  newCommand: TurnCommand,
  tools: () => Tool[],
): Pick<Gateway, "commands" | "actions"> & { onBadEnd: OnBadEnd } {
  // Each of these has commands, and buttons that go with them.
  const scheduler = scheduling(services);
  const schedules = scheduleList(services);
  const rules = ruleList(services);
  const chatSettings = settingsCard(services.voices);
  const ending = endings(services);
  const lessons = lessonList(services);
  const approvals = answering(services);
  const facts = revising(services);
  const forget = forgetting(services);
  const keeping = retention(services.runs);

  const others: TurnCommand[] = [
    noteCommand,
    meCommand,
    inboxCommand,
    newCommand,
    ending.stopCommand,
    chatSettings.command,
    logCommand,
    whyCommand(services),
    ...wakingCommands,
    searchCommand(services),
    rememberCommand(services),
    aboutCommand(services),
    ...facts.commands,
    alwaysCommand,
    memoryCommand,
    shareCommand(services),
    forget.command,
    keeping.command,
    linkCommand,
    personasCommand(services.library),
    skillsCommand(services),
    skillCommand(services),
    lessons.command,
    wrongCommand(services),
    answerCommand(services),
    reviseCommand(services),
    ...scheduler.commands,
    schedules.command,
    rules.command,
    ...approvals.commands,
    usageCommand(services, settings.budget.timeZone),
    budgetCommand(settings.budget),
    healthCommand(services, tools),
    dashboardCommand,
    adminCommand,
  ];
  const actions = [
    knockAction,
    kindAction,
    doneAction,
    proposalAction(services),
    approvals.action,
    continueAction(services),
    raiseAction,
    ...facts.actions,
    forget.action,
    keeping.action,
    shareAction,
    linkAction,
    recheckAction(services),
    distilAction(services),
    fetchAction(services),
    roundtableAction(services),
    sprintAction(services),
    termsAction(services),
    briefAction(services),
    lessons.action,
    draftAction(services),
    draftDecision,
    previewAction(services),
    reminderAction,
    scheduler.action,
    schedules.action,
    rules.action,
    ...chatSettings.actions,
    ...ending.actions,
  ];
  return { commands: [helpCommand(services.library, others), ...others], actions, onBadEnd: ending.onBadEnd };
}
