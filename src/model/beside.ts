import { NO_LOG } from "../core/log.ts";
import type { Origin } from "../core/origin.ts";
import type { Redact } from "../core/redact.ts";
import type { Step } from "../runs/port.ts";
import { newId } from "../store/id.ts";
import { openAiModel } from "./client.ts";
import type { LedgerDeps } from "./ledger.ts";
import type { Model } from "./port.ts";
import type { ModelSettings } from "./settings.ts";

export type Books = Omit<LedgerDeps, "alarm" | "besideBot">;

/** For a command that may run beside the bot. Only the bot can reach the owners, and warns them at its own next call. */
export const modelBesideBot = (settings: ModelSettings, deps: Books & { redact: Redact }): Model =>
  openAiModel(settings, { ...deps, alarm: async () => {}, besideBot: true });

/** What a call is made in when it belongs to no run. It is charged to `origin`, and leaves no trace. */
export const looseStep = (name: string, origin: Origin): Step => ({
  key: newId(),
  run: { id: origin.event, name },
  origin,
  signal: new AbortController().signal,
  log: NO_LOG,
  trace() {},
});
