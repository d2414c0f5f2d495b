import { SetupError } from "../../core/errors.ts";
import { isWebAddress } from "../../core/text.ts";
import { type Client, isBadToken, slackCodeOf } from "./client.ts";

/** The bot as Slack knows it. */
export interface Self {
  user: string;
  name: string;
  bot?: string;
  team?: string;
  /** The workspace's address. */
  url?: string;
}

const FIXES = {
  SLACK_BOT_TOKEN: "Install the app and copy the Bot User OAuth Token (xoxb-…) from OAuth & Permissions.",
  SLACK_APP_TOKEN: "Create an app-level token (xapp-…) with connections:write under Basic Information.",
};
type Variable = keyof typeof FIXES;

const refused = (variable: Variable, why: string): SetupError =>
  new SetupError(`Slack refused ${variable} (${why}). ${FIXES[variable]}`);

async function tryToken<Answer>(variable: Variable, client: Client, call: () => Promise<Answer>): Promise<Answer> {
  if (!isWebAddress(client.slackApiUrl)) {
    throw new SetupError("SLACK_API_URL is not an http or https address. Correct it, or unset it to use slack.com.");
  }
  // fetch would reject such a header with an error that quotes it.
  if (!/^[!-~]+$/.test(client.token ?? "")) {
    throw new SetupError(`${variable} is empty or holds a character that no token has. ${FIXES[variable]}`);
  }
  return call().catch((error: unknown) => {
    const code = slackCodeOf(error);
    throw code && (isBadToken(code) || code === "missing_scope") ? refused(variable, code) : error;
  });
}

export async function identify(client: Client): Promise<Self> {
  const { user_id, user, bot_id, team_id, url } = await tryToken("SLACK_BOT_TOKEN", client, () => client.auth.test());
  // App-level tokens and people's tokens pass auth.test too.
  if (!user_id || client.token?.startsWith("xoxp-")) throw refused("SLACK_BOT_TOKEN", "not a bot token");
  return { user: user_id, name: user ?? user_id, bot: bot_id, team: team_id, url };
}

export async function checkAppToken(client: Client): Promise<void> {
  await tryToken("SLACK_APP_TOKEN", client, () => client.apps.connections.open());
}
