import { type Finding, failed, type Guide, note } from "../../core/checkup.ts";
import type { Env } from "../../core/env.ts";
import { channelOf } from "../../core/ids.ts";
import { NO_LOG } from "../../core/log.ts";
import type { Examined } from "../../store/examine.ts";
import { readSettings } from "../settings.ts";
import { only, withoutFile } from "./parts.ts";

export interface Platform {
  /** Its channel's name, which also begins its variables. */
  name: "telegram" | "slack";
  title: string;
  guide(env: Env): Promise<Guide>;
}

export const PLATFORMS: Platform[] = [
  {
    name: "telegram",
    title: "Telegram",
    guide: async (env) => (await import("../../channels/telegram/guide.ts")).telegramGuide(env),
  },
  {
    name: "slack",
    title: "Slack",
    guide: async (env) => (await import("../../channels/slack/guide.ts")).slackGuide(env, NO_LOG),
  },
];

export const belongsTo = ({ name }: Platform, variable: string): boolean =>
  variable.startsWith(`${name.toUpperCase()}_`);

export async function checkPlatform(platform: Platform, env: Env, groups: Examined["groups"]): Promise<Finding[]> {
  const own = only(env, (name) => belongsTo(platform, name) || name === "SAMOVAR_PUBLIC_URL");
  if (!readSettings(withoutFile(own))[platform.name]) return [note("Not set up. `samovar setup` connects it.")];
  const guide = await platform.guide(own);
  const tokens = await Promise.all(guide.tokens.map(({ variable, check }) => check(own[variable] ?? "")));
  if (failed(tokens)) return tokens;
  return [...tokens, ...(await guide.review(groups.filter(({ id }) => channelOf(id) === platform.name)))];
}
