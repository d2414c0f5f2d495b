import type { Channel } from "../core/channel.ts";
import type { Clock } from "../core/clock.ts";
import type { Log } from "../core/log.ts";
import type { Settings } from "./settings.ts";

/** A platform's library is loaded only if that platform is set up. */
export async function platformChannels(
  { telegram, slack }: Settings,
  deps: { clock: Clock; log: Log },
): Promise<Channel[]> {
  const channels: Channel[] = [];
  if (telegram) channels.push((await import("../channels/telegram/index.ts")).telegramChannel(telegram, deps));
  if (slack) channels.push((await import("../channels/slack/index.ts")).slackChannel(slack, deps));
  return channels;
}
