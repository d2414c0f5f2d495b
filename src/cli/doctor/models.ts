import { type Finding, warning } from "../../core/checkup.ts";
import { systemClock as clock } from "../../core/clock.ts";
import { SetupError } from "../../core/errors.ts";
import { probe } from "../../model/probe.ts";
import { databaseIn, openSqlite, type Store } from "../../store/sqlite.ts";
import { examineEither, openBeside } from "../folder.ts";
import type { Settings } from "../settings.ts";
import { inScratch } from "./scratch.ts";

/** Tries each model that the settings name for chat or for embeddings, once. */
export async function checkModels(settings: Settings): Promise<Finding[]> {
  const { home, databaseUrl, model, budget } = settings;
  const { default: main, fast, strong, fallback } = model.models ?? {};
  const targets = new Map([main, fast, strong, fallback].flatMap((target) => (target ? [[target.label, target]] : [])));
  const findings = main ? [] : [warning("No model is set up, so only commands work.", "Run `samovar setup`.")];
  if (!main && !model.embedding) return findings;

  async function chargedTo({ db, close }: Pick<Store, "db" | "close">): Promise<Finding[]> {
    const books = { db, clock, budget };
    try {
      for (const target of targets.values()) findings.push(...(await probe(model, target, "chat", books)));
      if (model.embedding) findings.push(...(await probe(model, model.embedding, "embedding", books)));
      return findings;
    } finally {
      await close();
    }
  }
  // The bot's budgets hold for these calls too, but a database is never made, migrated or mended for them.
  const inFolder = (folder: string) => chargedTo(openSqlite(databaseIn(folder), { hurried: true }));
  if (!(await hasLedger(settings))) return inScratch(inFolder);
  return databaseUrl ? chargedTo(await openBeside(settings)) : inFolder(home);
}

async function hasLedger(settings: Settings): Promise<boolean> {
  try {
    return (await examineEither(settings))?.format === "current";
  } catch (error) {
    if (error instanceof SetupError) return false;
    throw error;
  }
}
