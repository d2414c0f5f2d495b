import { join } from "node:path";
import { type Finding, warning } from "../../core/checkup.ts";
import { systemClock as clock } from "../../core/clock.ts";
import { SetupError } from "../../core/errors.ts";
import { probe } from "../../model/probe.ts";
import { examine } from "../../store/examine.ts";
import { openSqlite, type Store } from "../../store/sqlite.ts";
import type { Settings } from "../settings.ts";

/** Tries each model that the settings name for chat or for embeddings, once. */
export async function checkModels({ home, model, budget }: Settings): Promise<Finding[]> {
  const { default: main, fast, strong, fallback } = model.models ?? {};
  const targets = new Map([main, fast, strong, fallback].flatMap((target) => (target ? [[target.label, target]] : [])));
  const findings = main ? [] : [warning("No model is set up, so only commands work.", "Run `samovar setup`.")];
  if (!main && !model.embedding) return findings;

  const { db, close } = openLedger(home);
  try {
    for (const target of targets.values())
      findings.push(...(await probe(model, target, "chat", { db, clock, budget })));
    if (model.embedding) findings.push(...(await probe(model, model.embedding, "embedding", { db, clock, budget })));
    return findings;
  } finally {
    await close();
  }
}

/** The bot's own, so that its budgets hold. A database that would have to be made, migrated or mended is left alone. */
function openLedger(home: string): Store {
  try {
    if (examine(home, { forDamage: true })?.format === "current")
      return openSqlite(join(home, "samovar.db"), { hurried: true });
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
  }
  return openSqlite(":memory:");
}
