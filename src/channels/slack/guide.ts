import { readFileSync } from "node:fs";
import { join } from "node:path";
import { webApi } from "@slack/bolt";
import { parse } from "yaml";
import { type Finding, failure, failureOf, type Guide, note, ok, type Token } from "../../core/checkup.ts";
import type { Env } from "../../core/env.ts";
import { messageOf } from "../../core/errors.ts";
import type { Log } from "../../core/log.ts";
import { SHIPPED } from "../../core/package.ts";
import { type Client, clientOptions } from "./client.ts";
import { checkAppToken, identify } from "./credentials.ts";

const OUT_OF_REACH = "Check this machine's connection, and SLACK_API_URL if it is set.";
const MANIFEST = join(SHIPPED, "docs/slack-manifest.yaml");

/** It asks for a socket's address and never opens it: Slack would give that socket some of the bot's events. */
export function slackGuide(env: Env, log: Log): Guide {
  const manifest: { oauth_config: { scopes: { bot: string[] } } } = parse(readFileSync(MANIFEST, "utf8"));
  const overHttp = env.SLACK_SIGNING_SECRET !== undefined && env.SLACK_APP_TOKEN === undefined;

  const asking = (token: string, ask: (client: Client) => Promise<Finding>): Promise<Finding> =>
    ask(new webApi.WebClient(token, clientOptions(env.SLACK_API_URL, log))).catch((error: unknown) =>
      error instanceof webApi.SlackError
        ? failure(`Slack did not answer properly (${messageOf(error)}).`, OUT_OF_REACH)
        : failureOf(error, OUT_OF_REACH),
    );

  const botToken: Token = {
    variable: "SLACK_BOT_TOKEN",
    label: "Slack bot token (xoxb-…)",
    steps: [
      `Open this link, pick your workspace and create the app:\nhttps://api.slack.com/apps?new_app=1&manifest_json=${encodeURIComponent(JSON.stringify(manifest))}`,
      "Under OAuth & Permissions, install it, and copy the Bot User OAuth Token.",
    ],
    check: (token) =>
      asking(token, async (client) => ok(`The bot token belongs to @${(await identify(client)).name}.`)),
  };
  const appToken: Token = {
    variable: "SLACK_APP_TOKEN",
    label: "Slack app-level token (xapp-…)",
    steps: [
      "Under Basic Information, find App-Level Tokens and generate one.",
      "Give it the scope connections:write, and copy it.",
    ],
    check: (token) =>
      asking(token, (client) => checkAppToken(client).then(() => ok("The app-level token can use Socket Mode."))),
  };

  return {
    tokens: overHttp ? [botToken] : [botToken, appToken],
    review: async () => [
      await asking(env.SLACK_BOT_TOKEN ?? "", (client) => scopes(client, manifest.oauth_config.scopes.bot)),
      ...(overHttp ? [note("Events come over HTTP, and only an event can prove SLACK_SIGNING_SECRET right.")] : []),
    ],
    pairing: (handle, code) => `In Slack, send ${handle} this direct message: pair ${code}`,
    invitation: (handle) => `Type /invite ${handle} in a Slack channel, and mention it there.`,
  };
}

async function scopes(client: Client, needed: string[]): Promise<Finding> {
  // The client copies them from the x-oauth-scopes header.
  const granted = (await client.auth.test()).response_metadata?.scopes;
  if (!granted) return note("Slack did not say which scopes the app has. A proxy may be dropping that header.");
  const missing = needed.filter((scope) => !granted.includes(scope));
  if (missing.length === 0) return ok(`The app has all ${needed.length} scopes.`);
  return failure(
    `The app lacks these scopes: ${missing.join(", ")}.`,
    "Add them to Bot Token Scopes under OAuth & Permissions, and reinstall the app.",
  );
}
