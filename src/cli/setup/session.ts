import { resolve } from "node:path";
import { log } from "@clack/prompts";
import { type Finding, failureOf, warning } from "../../core/checkup.ts";
import type { Env } from "../../core/env.ts";
import { secretsIn } from "../doctor/parts.ts";
import { shown } from "../doctor/shown.ts";
import { readEnv } from "../environment.ts";
import type { Hide } from "../program/shared.ts";
import { meanwhile, type } from "./ask.ts";
import { rewrite, withValues } from "./env-file.ts";

const WAYS = { ok: log.success, note: log.info, warning: log.warn, failure: log.error };

/** One run of set-up: the settings as they stand, and the secrets that must stay off the screen. */
export class Session {
  readonly file = resolve(".env");
  private readonly environment: Env = { ...process.env };
  private readonly secrets = new Set<string>();

  constructor(private readonly hide: Hide) {}

  /** Read afresh, since the person may be editing `.env` in another window. */
  env(): Env {
    const env = readEnv(process.cwd(), this.environment);
    this.conceal(secretsIn(env));
    return env;
  }

  /** Writes what has changed. An undefined value unsets its variable. */
  save(values: Env): void {
    const before = this.env();
    const changes = Object.entries(values).filter(([name, value]) => before[name] !== value);
    rewrite(this.file, (text) => withValues(text, Object.fromEntries(changes)));
    for (const [name] of changes) {
      if (!this.environment[name]?.trim()) continue;
      delete this.environment[name];
      const text = `${name} is also set in the environment, which overrides .env.`;
      this.show([warning(text, "This run uses your answer. Unset it in your shell or service before the next start.")]);
    }
  }

  /** An empty answer keeps `present`. */
  async askSecret(
    message: string,
    present: string | undefined,
    { optional = false } = {},
  ): Promise<string | undefined> {
    const empty = present ? "keeps the present one" : optional ? "for none" : undefined;
    const typed = await type({ message, empty, masked: true });
    this.conceal([typed]);
    return typed || present;
  }

  /** Runs a check, and shows what it finds or throws. */
  async check(message: string, work: () => Promise<Finding[]>): Promise<Finding[]> {
    const findings = await meanwhile(message, work).catch((error) => [failureOf(error)]);
    this.show(findings);
    return findings;
  }

  show(findings: Finding[]): void {
    for (const finding of findings) {
      const lines = "fix" in finding ? [finding.text, finding.fix] : [finding.text];
      WAYS[finding.grade](lines.map((line) => this.shown(line)).join("\n"));
    }
  }

  shown(text: string): string {
    return shown(text, [...this.secrets]);
  }

  conceal(secrets: string[]): void {
    for (const secret of secrets) this.secrets.add(secret);
    this.hide([...this.secrets]);
  }
}
