import { readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { readEnv } from "../src/cli/environment.ts";
import { readSettings } from "../src/cli/settings.ts";
import { SetupError } from "../src/core/errors.ts";
import { tempFolder } from "./support/store.ts";

const ENV = `# Samovar
OPENAI_API_KEY=sk-test-0123456789
SAMOVAR_MODEL=small
TELEGRAM_BOT_TOKEN=7000001:AAToken
SAMOVAR_OWNERS=telegram:42,slack:U0AB
SAMOVAR_PORT=8421
SAMOVAR_TIMEZONE=Europe/Berlin
SAMOVAR_LANGUAGE=zh
`;

const YAML = `providers:
  local:
    baseUrl: http://127.0.0.1:9/v1
    apiKey: sk-local-0123456789
    preset: ollama
    contextTokens: 16384
    vision: true
`;

function read(files, environment = {}) {
  const folder = tempFolder();
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  const { home: _, ...settings } = readSettings(readEnv(folder, { SAMOVAR_HOME: folder, ...environment }));
  return settings;
}

/** The message of the refusal, which has to be one line without a secret. */
function refusal(files, environment = {}) {
  try {
    read(files, environment);
  } catch (error) {
    expect(error).toBeInstanceOf(SetupError);
    expect(error.message).not.toMatch(/\n|0123456789|AAToken/);
    return error.message;
  }
  return "It was accepted.";
}

const SAVED_AS = {
  "a byte-order mark": (text) => `\uFEFF${text.replace("# Samovar\n", "")}`,
  "Windows line ends": (text) => text.replaceAll("\n", "\r\n"),
  "no final newline": (text) => text.trimEnd(),
  "trailing spaces and blank lines": (text) => text.replaceAll("\n", "  \n \n"),
  "comments after values": (text) => text.replaceAll("\n", " # 注释\n"),
};

describe(".env", () => {
  it("gives the settings", () => {
    expect(read({ ".env": ENV })).toMatchObject({
      owners: ["telegram:42", "slack:U0AB"],
      defaults: { language: "zh", timeZone: "Europe/Berlin" },
      http: { host: "127.0.0.1", port: 8421 },
      telegram: { token: "7000001:AAToken" },
      model: { models: { default: { model: "small" } } },
      secrets: ["sk-test-0123456789", "7000001:AAToken"],
    });
  });

  it.each(
    Object.entries({
      ...SAVED_AS,
      "lower-case names": (text) => text.replaceAll(/^\w+/gm, (name) => name.toLowerCase()),
      "spaces around =": (text) => text.replaceAll("=", " = "),
      "quoted values": (text) => text.replaceAll(/=(.*)/g, '="$1"'),
      "export before names": (text) => text.replaceAll(/^\w/gm, "export $&"),
      "values in another case": (text) => text.replace("Europe/Berlin", "europe/berlin").replace("=zh", "=ZH"),
      "owners typed loosely": (text) => text.replace("telegram:42,slack:U0AB", "Telegram: 42， slack：u0ab;"),
    }),
  )("reads the same with %s", (_, change) => {
    expect(read({ ".env": change(ENV) })).toEqual(read({ ".env": ENV }));
  });

  it("yields to the environment, unless that is blank", () => {
    const { http, defaults } = read({ ".env": ENV }, { SAMOVAR_PORT: "9000", SAMOVAR_LANGUAGE: " " });
    expect([http.port, defaults.language]).toEqual([9000, "zh"]);
  });

  it("changes nothing when it is a copy of .env.example", () => {
    expect(read({ ".env": readFileSync(new URL("../.env.example", import.meta.url)) })).toEqual(read({}));
  });

  it("leaves alone another program's variable whose name begins like ours", () => {
    expect(read({ ".env": "DATABASE_URL_TEST=postgres://localhost/test" })).toEqual(read({}));
  });

  it.each(["TELEGRAM_BOT_TOKEN 7:AAToken", "TELEGRAM_BOT_TOKEN＝7:AAToken", "set TELEGRAM_BOT_TOKEN=7:AAToken"])(
    "does not skip the line %s in silence",
    (line) => {
      expect(refusal({ ".env": `# Mine\r\n${line}` })).toMatch(/line 2\. Write that line as TELEGRAM_BOT_TOKEN=value/);
    },
  );

  it("asks for UTF-8 when it was saved as UTF-16", () => {
    expect(refusal({ ".env": Buffer.from(`\uFEFF${ENV}`, "utf16le") })).toMatch(/\.env cannot be read.*UTF-8/);
  });
});

describe("DATABASE_URL", () => {
  const secretsOf = (DATABASE_URL) => read({}, { DATABASE_URL }).secrets;

  it("makes its password a secret, unless that is the user's name", () => {
    expect(secretsOf("postgresql://bot:s%40fe-enough@127.0.0.1:9/bot")).toContain("s@fe-enough");
    expect(secretsOf("postgres://bot@127.0.0.1:9/bot?password=safe-enough")).toContain("safe-enough");
    expect(secretsOf("postgres://postgres:postgres@127.0.0.1:9/bot")).not.toContain("postgres");
  });

  it.each(["mysql://bot:hunter22@db/bot", "postgres://bot:hunter22@db", "postgres://bot:hunter22%@db/bot", "hunter22"])(
    "is refused as %s, without being quoted",
    (url) => {
      const said = refusal({ ".env": `DATABASE_URL=${url}` });
      expect(said).toContain("postgres://USER:PASSWORD@HOST:5432/NAME");
      expect(said).not.toContain("hunter22");
    },
  );
});

describe("the other ways in", () => {
  const mail = {
    host: "imap.example.com",
    user: "bot",
    password: "a password",
    from: "Ana@Example.com, *@vendor.example",
    chat: "Slack: c0ab",
  };
  const from = (file) => read({ "samovar.yaml": JSON.stringify(file) });

  it("are read as people type them, and their secrets are known", () => {
    expect(from({ mail, a2a: { Planner: { token: "a token", budget: "300k $2" } } })).toMatchObject({
      mail: {
        port: 993,
        security: "tls",
        folder: "INBOX",
        from: ["ana@example.com", "@vendor.example"],
        chat: "slack:C0AB",
      },
      agents: [{ id: "a2a:planner", team: false, budget: { tokens: 300_000, micros: 2e6 } }],
      secrets: ["a password", "a token"],
    });
  });

  it.each([
    [{ webhooks: { ci: { secret: 7, chat: "telegram:42" } } }, /webhooks\.ci\.secret.*quotes/],
    [{ webhooks: { ci: { secret: "s", chat: 42 } } }, /webhooks\.ci\.chat.*telegram:-1001/],
    [{ webhooks: { "c/i": { secret: "s", chat: "telegram:42" } } }, /"c\/i" cannot be a name/],
    [{ mail: { ...mail, from: "example.com" } }, /mail\.from.*@example\.com/],
    [{ mail: { ...mail, security: "none" } }, /in the clear/],
    [{ a2a: { one: { token: "t" }, two: { token: "t" } } }, /same token/],
    [{ a2a: { one: { token: "t", budget: "plenty" } } }, /a2a\.one\.budget.*200k/],
  ])("refuse %j", (file, why) => expect(() => from(file)).toThrow(why));
});

describe("samovar.yaml", () => {
  const local = { SAMOVAR_MODEL: "local::small" };

  it.each(
    Object.entries({
      ...SAVED_AS,
      "a document marker": (text) => `---\n${text}`,
      "a no-break space": (text) => text.replace("apiKey: ", "apiKey:\u00A0"),
      "a quoted number": (text) => text.replace("16384", '"16384"'),
      "values in another case": (text) => text.replace("ollama", "Ollama").replace("true", "TRUE"),
    }),
  )("reads the same with %s", (_, change) => {
    const settings = read({ "samovar.yaml": change(YAML) }, local);
    expect(settings.model.models.default.provider.quirks).toMatchObject({ contextTokens: 16_384, vision: true });
    expect(settings).toEqual(read({ "samovar.yaml": YAML }, local));
  });

  it("may be empty", () => {
    expect(read({ "samovar.yaml": "# Nothing yet\n" })).toEqual(read({}));
  });

  it.each([
    ["a tab", YAML.replace("    apiKey", "\tapiKey"), /not valid YAML at line 4: Tabs /],
    ["a Markdown fence", `\`\`\`yaml\n${YAML}\`\`\``, /not valid YAML.* line 1/],
    ["a number in words", YAML.replace("16384", "16k"), /providers.local.contextTokens.*expected number/],
    ["an empty value", YAML.replace("ollama", ""), /providers.local.preset.*Correct or remove/],
    ["a misspelt key", YAML.replace("baseUrl", "base_url"), /providers.local.*base_url/],
  ])("names the place of %s", (_, text, message) => {
    expect(refusal({ "samovar.yaml": text })).toMatch(message);
  });
});

it.each([
  [{ SAMOVAR_OWNERS: "@ira" }, /SAMOVAR_OWNERS cannot be "@ira".*telegram:42/],
  [{ SAMOVAR_LANGUAGE: "zh." }, /SAMOVAR_LANGUAGE.*Use en or zh/],
  [{ SAMOVAR_TIMEZONE: "Mars/Olympus" }, /SAMOVAR_TIMEZONE.*Europe\/Berlin/],
  [{ SAMOVAR_PORT: "84200" }, /SAMOVAR_PORT.*8420/],
  [{ SAMOVAR_LOG_LEVEL: "loud" }, /SAMOVAR_LOG_LEVEL.*debug/],
  [{ TELEGRAM_API_ROOT: "localhost/bot7:AAToken" }, /TELEGRAM_API_ROOT is not an http/],
  [{ TELEGRAM_WEBHOOK_SECRET: "s" }, /without TELEGRAM_BOT_TOKEN/],
  [{ TELEGRAM_WEBHOOK_SECRET: "s", TELEGRAM_BOT_TOKEN: "7:AAToken" }, /needs SAMOVAR_PUBLIC_URL/],
  [{ SLACK_APP_TOKEN: "xapp-1" }, /SLACK_BOT_TOKEN is missing/],
  [{ SLACK_BOT_TOKEN: "xoxb-1" }, /Set SLACK_APP_TOKEN .* or SLACK_SIGNING_SECRET/],
])("refuses %j and names the fix", (environment, message) => {
  expect(refusal({}, environment)).toMatch(message);
});

it("takes ~ in SAMOVAR_HOME as the user's home", () => {
  expect(readSettings({ SAMOVAR_HOME: "~/no-such-samovar" }).home).toBe(join(homedir(), "no-such-samovar"));
});
