import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { addSchedule, fireDue } from "../src/automation/schedules/schedules.ts";
import { openSqlite } from "../src/store/sqlite.ts";
import type { Figure } from "./support/report.ts";

const TICKS = 2000;

/** What 10,000 schedules add to a tick at which none is due. */
export default async function tick(): Promise<Figure[]> {
  const folder = mkdtempSync(join(tmpdir(), "samovar-tick-"));
  const { db, close } = openSqlite(join(folder, "samovar.db"));
  const now = Date.now();
  const services = { db, clock: { now: () => now }, runs: undefined };
  async function p99() {
    const times = [];
    for (let count = 0; count < TICKS; count++) {
      const began = performance.now();
      await fireDue(services, now);
      times.push(performance.now() - began);
    }
    return times.sort((one, other) => one - other)[TICKS * 0.99];
  }
  await p99();
  const empty = await p99();
  await db.atomically(async (tx) => {
    for (let index = 0; index < 10_000; index++) {
      const plan = {
        scope: `telegram:${index % 500}`,
        thread: "",
        creator: "telegram:1",
        skill: "digest",
        args: "",
        recipient: null,
      };
      await addSchedule(
        tx,
        plan,
        { cron: "0 9 * * 1-5", zone: "Europe/Berlin", nextAt: now + (index + 1) * 8000 },
        [],
        now,
      );
    }
  });
  const full = await p99();
  await close();
  rmSync(folder, { recursive: true });
  return [{ name: "Added to a tick by 10,000 schedules, p99", value: Math.max(0, full - empty), unit: "ms", limit: 5 }];
}
