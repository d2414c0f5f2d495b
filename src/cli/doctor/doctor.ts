import { resolve } from "node:path";
import { styleText } from "node:util";
import { type Finding, failed, failureOf, note, ok, warning } from "../../core/checkup.ts";
import type { Env } from "../../core/env.ts";
import { counted } from "../counted.ts";
import { readEnv } from "../environment.ts";
import { examineEither } from "../folder.ts";
import { homeOf, readSettings } from "../settings.ts";
import { checkDatabase, checkFolder, checkPrivate } from "./data.ts";
import { checkModels } from "./models.ts";
import { generalPart, MODEL_PART, only, secretsIn, tryReading, withoutFile } from "./parts.ts";
import { checkPlatform, PLATFORMS } from "./platforms.ts";
import { shown } from "./shown.ts";
import { checkMcp, checkSandbox } from "./tools.ts";
import { checkWaysIn } from "./ways-in.ts";

type Section = [title: string, findings: Promise<Finding[]>];

const MARKS = {
  ok: ["green", "ok  "],
  note: ["dim", "note"],
  warning: ["yellow", "WARN"],
  failure: ["red", "FAIL"],
} as const;

/** `samovar doctor`. The checks run side by side, and are printed in order. It exits with 1 after a failure. */
export async function doctor(): Promise<void> {
  const { sections, secrets } = begin();
  const all: Finding[] = [];
  for (const [title, checking] of sections) {
    console.log(title);
    const findings = await checking;
    // A wrong setting stops each check that needs it.
    const repeats = (finding: Finding) => failed([finding]) && all.some(({ text }) => text === finding.text);
    for (const finding of findings) {
      const fresh = repeats(finding) ? note("Not checked, because of a failure above.") : finding;
      all.push(fresh);
      console.log(linesOf(fresh, secrets));
    }
  }
  const count = (grade: string): string => counted(all.filter((finding) => finding.grade === grade).length, grade);
  console.log(`\n${count("failure")}, ${count("warning")}.`);
  if (failed(all)) process.exitCode = 1;
}

function linesOf(finding: Finding, secrets: string[]): string {
  const [colour, mark] = MARKS[finding.grade];
  const coloured = process.stdout.isTTY && process.stdout.hasColors() ? styleText(colour, mark) : mark;
  const fix = "fix" in finding ? `\n        Fix: ${shown(finding.fix, secrets)}` : "";
  return `  ${coloured}  ${shown(finding.text, secrets)}${fix}`;
}

/** Whatever a check throws is one more finding. */
function section(title: string, ...checks: (() => Finding[] | Promise<Finding[]>)[]): Section {
  const settled = checks.map(async (check) => check()).map((found) => found.catch((error) => [failureOf(error)]));
  return [title, Promise.all(settled).then((findings) => findings.flat())];
}

function begin(): { sections: Section[]; secrets: string[] } {
  let env: Env;
  try {
    env = readEnv(process.cwd(), process.env);
  } catch (error) {
    // The unread line may be the address that a key is meant for.
    const findings = [failureOf(error), note("Nothing else is checked until .env can be read.")];
    return { sections: [section("Settings", () => findings)], secrets: [] };
  }
  const home = homeOf(env);
  const { sound, findings } = sift(withoutFile(generalPart(env)));
  const general = { ...sound, SAMOVAR_HOME: home };
  const file = tryReading(general);
  const database = examineEither({ home, databaseUrl: sound.DATABASE_URL });
  const groups = database.then(
    (found) => found?.groups ?? [],
    () => [],
  );
  const needsOwner = !env.SAMOVAR_OWNERS && Boolean(env.TELEGRAM_BOT_TOKEN ?? env.SLACK_BOT_TOKEN);
  if ("error" in file) findings.push(failureOf(file.error));
  if (!failed(findings)) findings.unshift(ok("The general settings can be read."));

  const sections = [
    section("Settings", () => [...findings, ...overridden(env), ...checkPrivate(resolve(".env"))]),
    section(
      "Data",
      () => checkFolder(home, sound.DATABASE_URL !== undefined),
      async () => checkDatabase(await database, needsOwner),
    ),
    ...PLATFORMS.map((platform) => section(platform.title, async () => checkPlatform(platform, env, await groups))),
    section("Webhooks, mail and agents", async () => checkWaysIn(readSettings(general), await groups)),
    section("Model", () => checkModels(readSettings({ ...general, ...only(env, (name) => MODEL_PART.test(name)) }))),
    section("Sandbox", checkSandbox),
    section("MCP servers", () => checkMcp(readSettings(general).mcp)),
  ];
  const known = "settings" in file ? file : tryReading(sound);
  return { sections, secrets: [...secretsIn(env), ...("settings" in known ? known.settings.secrets : [])] };
}

/** Takes out the wrong variables one by one, so that each is found. */
function sift(env: Env): { sound: Env; findings: Finding[] } {
  const read = tryReading(env);
  if ("settings" in read) {
    const strays = read.settings.strays.map((name) => warning(`${name} is no setting.`, "Check its spelling."));
    return { sound: env, findings: strays };
  }
  const rest = read.variable ? sift(only(env, (name) => name !== read.variable)) : { sound: env, findings: [] };
  return { sound: rest.sound, findings: [failureOf(read.error), ...rest.findings] };
}

const overridden = (env: Env): Finding[] =>
  Object.entries(readEnv(process.cwd(), {}))
    .filter(([name, value]) => env[name] !== value)
    .map(([name]) =>
      warning(`The environment's ${name} overrides the one in .env.`, "Unset the one that is not meant."),
    );
