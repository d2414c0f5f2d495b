import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { slackEvent } from "../../../src/channels/slack/payloads.ts";

describe("the manifest", () => {
  const { oauth_config, settings, features } = parse(readFileSync("docs/slack-manifest.yaml", "utf8"));
  const everywhere = (right) => ["channels", "groups", "im", "mpim"].map((kind) => `${kind}:${right}`);
  const scopesOf = {
    "apps.connections.open": [],
    "assistant.threads.setStatus": ["chat:write"],
    "auth.test": [],
    "chat.delete": ["chat:write"],
    "chat.postEphemeral": ["chat:write"],
    "chat.postMessage": ["chat:write"],
    "chat.update": ["chat:write"],
    "conversations.history": everywhere("history"),
    "conversations.info": everywhere("read"),
    "conversations.members": everywhere("read"),
    "conversations.open": ["im:write"],
    "conversations.replies": everywhere("history"),
    "files.info": ["files:read"],
    filesUploadV2: ["files:write"],
    "users.info": ["users:read"],
  };

  it("grants the scopes of every method that the adapter calls, and no others", () => {
    const folder = "src/channels/slack";
    const source = readdirSync(folder).map((name) => readFileSync(`${folder}/${name}`, "utf8"));
    const calls = source
      .join("")
      .replaceAll(/\s+\./g, ".")
      .matchAll(/(?<!receiver\.)\bclient\.([\w.]+)\(/g);
    expect(new Set([...calls].map(([, method]) => method))).toEqual(new Set(Object.keys(scopesOf)));
    const needed = [...Object.values(scopesOf).flat(), "app_mentions:read", "reactions:read", "commands"];
    expect(new Set(oauth_config.scopes.bot)).toEqual(new Set(needed));
  });

  it("subscribes to every event that the adapter reads, and offers its command", () => {
    const read = slackEvent.options
      .flatMap((option) => [...option.shape.type.values])
      .flatMap((type) =>
        type === "message" ? ["channels", "groups", "im", "mpim"].map((kind) => `message.${kind}`) : type,
      );
    expect(new Set(settings.event_subscriptions.bot_events)).toEqual(new Set(read));
    expect(settings.interactivity.is_enabled).toBe(true);
    expect(features.slash_commands).toMatchObject([{ command: "/samovar", should_escape: true }]);
  });
});
