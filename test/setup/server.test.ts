import { expect, it } from "vitest";
import { serverIn, variablesOf } from "../../src/cli/setup/server.ts";
import { PRESETS } from "../../src/model/presets.ts";
import { readModelSettings } from "../../src/model/settings.ts";

const servers = PRESETS.flatMap((preset) => {
  const elsewhere = { preset, baseUrl: "http://127.0.0.1:9000/v1" };
  return preset.home ? [{ preset, baseUrl: preset.home.baseUrl }, elsewhere] : [elsewhere];
});

it.each(servers)("saves $preset.name at $baseUrl so that the bot and the next set-up read it back", (server) => {
  const env = { ...variablesOf({ ...server, apiKey: "a-key", models: [] }), SAMOVAR_MODEL: "any" };
  const { provider } = readModelSettings(env, {}).models.default;
  expect(provider).toEqual({ baseUrl: server.baseUrl, apiKey: "a-key", quirks: server.preset.quirks });
  expect(serverIn(env)).toMatchObject(server);
});
