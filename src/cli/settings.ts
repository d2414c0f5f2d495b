import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { distance } from "fastest-levenshtein";
import { z } from "zod";
import type { OperatorHook } from "../automation/operator-hooks.ts";
import { hooksFile } from "../automation/operator-hooks.ts";
import type { Env } from "../core/env.ts";
import { readVariable } from "../core/env.ts";
import { SetupError } from "../core/errors.ts";
import type { PersonId } from "../core/ids.ts";
import { fold, isWebAddress } from "../core/text.ts";
import { timeZoneOf } from "../core/time.ts";
import { languageOf } from "../core/words/catalogue.ts";
import { parseTyped } from "../core/yaml.ts";
import { type BudgetSettings, budgetFile, readBudgetSettings } from "../model/budget/settings.ts";
import { type ModelSettings, modelFile, readModelSettings } from "../model/settings.ts";
import type { Defaults } from "../people/voices.ts";
import { type McpSettings, mcpFile, readMcpSettings } from "../tools/mcp/settings.ts";
import { readWebSettings, type WebSettings, webFile } from "../tools/web/settings.ts";
import { readText } from "./environment.ts";
import { readWaysIn, secretsOf, type WaysIn, waysInFile } from "./ways-in.ts";

export interface Settings extends WaysIn {
  home: string;
  /** Set for Postgres. It holds a password. */
  databaseUrl?: string;
  owners: PersonId[];
  defaults: Defaults;
  http: { host: string; port: number; publicUrl?: string; metricsToken?: string };
  /** How long the record of a run is kept after its end. */
  traceDays: number;
  logLevel: string;
  model: ModelSettings;
  budget: BudgetSettings;
  web: WebSettings;
  mcp: McpSettings;
  hooks: OperatorHook[];
  telegram?: { token: string; apiRoot?: string; webhook?: { url: string; secret: string } };
  slack?: { botToken: string; apiUrl?: string } & ({ appToken: string } | { signingSecret: string });
  /** Variables that look like misspelt settings. */
  strays: string[];
  /** Everything that must never reach a log. */
  secrets: string[];
}

export const SettingsFile = z.strictObject({
  ...modelFile.shape,
  ...budgetFile.shape,
  ...waysInFile.shape,
  web: webFile,
  mcpServers: mcpFile,
  hooks: hooksFile,
});
const OWN_NAMES =
  "HOME OWNERS HOST PORT PUBLIC_URL TIMEZONE LANGUAGE LOG_LEVEL TRACE_DAYS METRICS_TOKEN DAILY_TOKENS DAILY_USD MODEL MODEL_FAST MODEL_STRONG MODEL_EMBEDDING"
    .split(" ")
    .map((name) => `SAMOVAR_${name}`);
const LOG_LEVELS = ["debug", "info", "warn", "error", "silent"];

/** The data folder. No shell has expanded a ~ that comes from `.env`. */
export const homeOf = (env: Env): string => resolve(env.SAMOVAR_HOME?.replace(/^~(?=$|[\\/])/, homedir) ?? "data");

/** Touches nothing. Whatever is wrong is a `SetupError`. */
export function readSettings(env: Env): Settings {
  const home = homeOf(env);
  const file = readFile(join(home, "samovar.yaml"));
  const model = readModelSettings(env, file);
  const web = readWebSettings(file.web);
  const mcp = readMcpSettings(file.mcpServers);
  const waysIn = readWaysIn(file);
  const tokens = [
    ...secretsOf(waysIn),
    ...databaseSecrets(env.DATABASE_URL),
    env.TELEGRAM_BOT_TOKEN,
    env.TELEGRAM_WEBHOOK_SECRET,
    env.SLACK_BOT_TOKEN,
    env.SLACK_APP_TOKEN,
    env.SLACK_SIGNING_SECRET,
    env.SAMOVAR_METRICS_TOKEN,
  ];

  function url(name: string): string | undefined {
    const typed = env[name];
    if (typed === undefined || isWebAddress(typed)) return typed;
    // Not quoted: it may hold a token.
    throw new SetupError(`${name} is not an http or https address. Correct it, or leave it unset.`);
  }

  const timeZone =
    readVariable(env, "SAMOVAR_TIMEZONE", timeZoneOf, "Use a zone such as Europe/Berlin.") ??
    new Intl.DateTimeFormat().resolvedOptions().timeZone ??
    "UTC";
  const publicUrl = url("SAMOVAR_PUBLIC_URL")?.replace(/\/+$/, "");
  return {
    home,
    databaseUrl: env.DATABASE_URL,
    owners: readVariable(env, "SAMOVAR_OWNERS", ownersOf, "Use ids such as telegram:42,slack:U0AB.") ?? [],
    defaults: {
      language: readVariable(env, "SAMOVAR_LANGUAGE", languageOf, "Use en or zh."),
      timeZone,
    },
    http: {
      host: env.SAMOVAR_HOST ?? "127.0.0.1",
      port:
        readVariable(
          env,
          "SAMOVAR_PORT",
          (typed) => z.coerce.number().int().min(0).max(65_535).safeParse(typed).data,
          "Use a port such as 8420.",
        ) ?? 8420,
      publicUrl,
      metricsToken: env.SAMOVAR_METRICS_TOKEN,
    },
    traceDays:
      readVariable(
        env,
        "SAMOVAR_TRACE_DAYS",
        (typed) => z.coerce.number().int().min(1).safeParse(typed).data,
        "Use a whole number of days, such as 30.",
      ) ?? 30,
    logLevel:
      readVariable(
        env,
        "SAMOVAR_LOG_LEVEL",
        (typed) => LOG_LEVELS.find((level) => level === fold(typed)),
        `Use ${LOG_LEVELS.join(", ")}.`,
      ) ?? "info",
    model,
    web,
    mcp,
    hooks: file.hooks ?? [],
    ...waysIn,
    budget: readBudgetSettings(env, file, timeZone),
    telegram: telegramOf(env, url("TELEGRAM_API_ROOT"), publicUrl),
    slack: slackOf(env, url("SLACK_API_URL")),
    strays: Object.keys(env).filter(
      (name) => !OWN_NAMES.includes(name) && OWN_NAMES.some((own) => distance(own, name) <= 2),
    ),
    secrets: [...model.secrets, ...web.secrets, ...mcp.secrets, ...tokens.filter((token) => token !== undefined)],
  };
}

/** Checks the address too. No error quotes it. */
function databaseSecrets(typed: string | undefined): string[] {
  if (typed === undefined) return [];
  try {
    const { protocol, username, password, hostname, pathname, searchParams } = new URL(typed);
    const forms = [password, decodeURIComponent(password), searchParams.get("password") ?? ""];
    // With postgres:postgres, that word would be struck from everything that people say.
    const hidden = forms.filter((form) => form && form !== username);
    if (/^postgres(ql)?:$/.test(protocol) && username && hostname && pathname.length > 1) return [typed, ...hidden];
  } catch {
    // It is no address, or its password has a stray percent sign.
  }
  throw new SetupError(
    "DATABASE_URL is not the address of a Postgres database. Write it as postgres://USER:PASSWORD@HOST:5432/NAME, with signs in the password percent-encoded, or unset it to use SQLite.",
  );
}

function readFile(file: string): z.infer<typeof SettingsFile> {
  const text = readText(file);
  const { value, slip } = parseTyped(text);
  if (slip) throw new SetupError(`${file} is not valid YAML at line ${slip.line}: ${slip.message}. Correct that line.`);
  const { data, error } = SettingsFile.safeParse(value ?? {});
  if (data) return data;
  const [issue] = error.issues;
  throw new SetupError(
    `${file} is wrong at ${issue?.path.join(".") || "the top"}: ${issue?.message}. Correct or remove that entry.`,
  );
}

function ownersOf(typed: string): PersonId[] | undefined {
  const ids = fold(typed)
    .replaceAll(/\s*:\s*/g, ":")
    .split(/[\s,;]+/)
    .filter(Boolean);
  const valid = ids.every((id) => /^(telegram:\d+|slack:[uw]\w+)$/.test(id));
  return valid ? ids.map((id) => id.replace(/:.*/, (local) => local.toUpperCase())) : undefined;
}

function telegramOf(env: Env, apiRoot: string | undefined, publicUrl: string | undefined): Settings["telegram"] {
  const { TELEGRAM_BOT_TOKEN: token, TELEGRAM_WEBHOOK_SECRET: secret } = env;
  if (secret && !token)
    throw new SetupError("TELEGRAM_WEBHOOK_SECRET is set without TELEGRAM_BOT_TOKEN. Add the token from BotFather.");
  if (!token) return undefined;
  if (!secret) return { token, apiRoot };
  if (!publicUrl)
    throw new SetupError(
      "TELEGRAM_WEBHOOK_SECRET needs SAMOVAR_PUBLIC_URL. Set it to the https address where Telegram can reach this bot.",
    );
  return { token, apiRoot, webhook: { secret, url: `${publicUrl}/telegram/webhook` } };
}

function slackOf(env: Env, apiUrl: string | undefined): Settings["slack"] {
  const { SLACK_BOT_TOKEN: botToken, SLACK_APP_TOKEN: appToken, SLACK_SIGNING_SECRET: signingSecret } = env;
  if (!botToken && (appToken || signingSecret))
    throw new SetupError("SLACK_BOT_TOKEN is missing. Copy the xoxb- token from the Slack app's OAuth page.");
  if (!botToken) return undefined;
  if (appToken) return { botToken, apiUrl, appToken };
  if (signingSecret) return { botToken, apiUrl, signingSecret };
  throw new SetupError(
    "SLACK_BOT_TOKEN is not enough. Set SLACK_APP_TOKEN for Socket Mode, or SLACK_SIGNING_SECRET for HTTP.",
  );
}
