import { loadLibrary } from "../agents/library.ts";
import { showToRules } from "../automation/rules/firing.ts";
import { startTicker } from "../automation/tick.ts";
import { scheduleUpkeep } from "../automation/upkeep.ts";
import { type Inlet, speaks } from "../core/channel.ts";
import { type Clock, DAY, SECOND, within } from "../core/clock.ts";
import { messageOf, SetupError } from "../core/errors.ts";
import type { Log } from "../core/log.ts";
import { redactor } from "../core/redact.ts";
import { enrolAgents } from "../gateway/tasks/agents.ts";
import { wantEmbeddings } from "../memory/search/embeddings.ts";
import { warnOwners } from "../model/budget/raising.ts";
import { openAiModel } from "../model/client.ts";
import type { Model } from "../model/port.ts";
import { Outbox } from "../outbox/outbox.ts";
import { listOwners } from "../people/directory.ts";
import { pairingCode } from "../people/pairing.ts";
import { Voices } from "../people/voices.ts";
import { despiteOutage } from "../store/db.ts";
import { noteAddress } from "../store/listening.ts";
import { openFooting } from "./footing.ts";
import { hostFor } from "./host.ts";
import { httpListener } from "./http.ts";
import type { Settings } from "./settings.ts";
import { type Extras, wire } from "./wiring.ts";
import { SKILL_WORKFLOWS } from "./workflows.ts";

/** Together these stay well within the ten seconds that service managers allow. */
const GRACE = { listening: SECOND, runs: 5 * SECOND, sending: 2 * SECOND };

/** Work that was stopped, or left waiting for Continue, leaves its folder behind. */
const WORKSPACES_LAST = 7 * DAY;

export interface Bot {
  /** Set while the bot has no owner. */
  pairingCode?: string;
  /** Resolves when every channel has stopped listening. Rejects if one fails, or if a worker loses its lock. */
  listening: Promise<unknown>;
  /** Resolves once every run has ended or is waiting, and every reply is sent. */
  idle(): Promise<void>;
  /** Fires the schedules that are due, as happens each second anyway. */
  tick(): Promise<void>;
  /** Finishes what it can in a few seconds, and leaves the rest for the next start. */
  stop(): Promise<void>;
}

/**
 * The order matters: tokens are checked before the data folder is touched, and it is locked before it is read. A bot
 * whose channels no other worker could have must be `alone`.
 */
export async function startBot(
  settings: Settings,
  channelList: Inlet[],
  { clock, log, alone = false, ...extras }: { clock: Clock; log: Log; alone?: boolean } & Extras,
): Promise<Bot> {
  await Promise.all(channelList.map((channel) => connect(channel, log)));
  const redact = redactor(settings.secrets);
  const footing = await openFooting(settings, { clock, log, redact }, alone);
  const { db, runs, peers, workspaces } = footing;

  const channels = new Map(channelList.filter(speaks).map((channel) => [channel.name, channel]));
  const outbox = new Outbox({ db, clock, log, channels, redact, peers });
  const voices = new Voices(channels, settings.defaults);
  const alarm = warnOwners({ outbox, voices, clock });
  const model = openAiModel(settings.model, { db, clock, redact, alarm, budget: settings.budget });
  const library = await loadLibrary(settings.home, SKILL_WORKFLOWS, { db, clock, log, peers });
  const services = { db, clock, log, redact, channels, voices, outbox, runs, model, library };
  const { gateway, workflows, onBadEnd } = wire(services, settings, { ...extras, workspaces });

  await warnOfSettings(settings, model, log);
  await gateway.workspaces.sweep(clock.now() - WORKSPACES_LAST);
  await listOwners(db, settings.owners);
  await enrolAgents(db, settings.agents, clock.now());
  const code = await pairingCode(db);
  const http = httpListener(settings.http, async () =>
    (await import("../dashboard/app.ts")).site(gateway, settings.http),
  );
  // The chat needs no port, unless a channel asks for a route. Then that fails, and stops the start.
  const local = await http
    .open()
    .catch((error) => void log.warn({ problem: messageOf(error) }, "The dashboard is off"));
  if (local || !peers) await noteAddress(db, local ? { local, public: settings.http.publicUrl } : undefined);
  await footing.begin({ sender: outbox.sender, library });
  await runs.begin(workflows, onBadEnd);
  await wantEmbeddings(services);

  await scheduleUpkeep(db, settings.defaults.timeZone, clock.now());
  const ticker = startTicker(services, extras.ticking ?? true);

  const stopping = new AbortController();
  async function listen(channel: Inlet): Promise<void> {
    if (channel.hasOneListener && !(await footing.turnAt(channel.name, stopping.signal))) return;
    await channel.listen(hostFor(channel, gateway, http.route), stopping.signal);
  }
  const listening = Promise.all(channelList.map(listen));

  return {
    pairingCode: code,
    listening: footing.lost ? Promise.race([listening, footing.lost]) : listening,
    idle: () =>
      despiteOutage(db, async () => {
        do await runs.idle();
        while (await showToRules(services));
        await outbox.sender.idle();
      }),
    tick: ticker.tick,
    async stop() {
      stopping.abort();
      await within(clock, GRACE.listening, Promise.allSettled([ticker.stop(), listening]));
      http.close();
      await runs.stop(GRACE.runs);
      await Promise.all([outbox.sender.stop(GRACE.sending), within(clock, GRACE.sending, gateway.mcp.close())]);
      await footing.close();
    },
  };
}

async function warnOfSettings({ budget, strays }: Settings, model: Model, log: Log): Promise<void> {
  const countsDollars = budget.ceiling.micros !== undefined && model.configured;
  if (countsDollars && (await model.price("default", 1, 1)) === null)
    log.warn(
      {},
      "SAMOVAR_DAILY_USD cannot hold, since the model's price is not known. Give it under prices: in samovar.yaml",
    );
  for (const name of strays) log.warn({}, `${name} is no setting, and is ignored. Check its spelling`);
}

/** A platform that is down must not keep the others from starting. */
async function connect(channel: Inlet, log: Log): Promise<void> {
  try {
    await channel.connect?.();
  } catch (error) {
    if (error instanceof SetupError) throw error;
    log.warn({ channel: channel.name, error: messageOf(error) }, "A platform is out of reach, and will be tried again");
  }
}
