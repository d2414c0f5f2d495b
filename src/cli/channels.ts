import type { Inlet } from "../core/channel.ts";
import type { Clock } from "../core/clock.ts";
import type { Log } from "../core/log.ts";
import type { Settings } from "./settings.ts";

/** A channel and its library are loaded only if it is set up. */
export async function platformChannels(
  { telegram, slack, webhooks, mail, agents, http }: Settings,
  deps: { clock: Clock; log: Log },
): Promise<Inlet[]> {
  const channels: Inlet[] = [];
  if (telegram) channels.push((await import("../channels/telegram/index.ts")).telegramChannel(telegram, deps));
  if (slack) channels.push((await import("../channels/slack/index.ts")).slackChannel(slack, deps));
  if (webhooks.length > 0) channels.push((await import("../channels/webhook/index.ts")).webhookChannel(webhooks, deps));
  if (mail) channels.push((await import("../channels/mail/index.ts")).mailChannel(mail, deps));
  if (agents.length > 0)
    channels.push((await import("../channels/a2a/index.ts")).a2aChannel(agents, http.publicUrl, deps));
  return channels;
}
