import type { SQL } from "drizzle-orm";
import { eq, gt, lt } from "drizzle-orm";
import type { SQLiteColumn } from "drizzle-orm/sqlite-core";
import { Hono } from "hono";
import { timingSafeEqual } from "hono/utils/buffer";
import type { Registry } from "prom-client";
import type { Services } from "../agents/services.ts";
import { PATIENCE } from "../automation/health/measures.ts";
import { HOUR, SECOND } from "../core/clock.ts";
import { totalSpent } from "../model/spending.ts";
import { rowsIn } from "../store/counting.ts";
import type { Db } from "../store/db.ts";
import { schedules } from "../store/schema/automation.ts";
import { modelCalls } from "../store/schema/model.ts";
import { replies } from "../store/schema/outbox.ts";
import { runs } from "../store/schema/runs.ts";
import { approvals } from "../store/schema/tools.ts";
import { writeValue } from "../store/values.ts";
import { quantile, turnTimes } from "./latency.ts";

export interface HttpSettings {
  host: string;
  publicUrl?: string;
  metricsToken?: string;
}

const overdue = (db: Db, now: number): Promise<number> => rowsIn(db, schedules, lt(schedules.nextAt, now - PATIENCE));

/** `/healthz` and `/metrics`. Neither holds a name or a word of anyone's. */
export function machineRoutes(services: Services, { host, publicUrl, metricsToken }: HttpSettings): Hono {
  const { db, clock } = services;
  const isLocal = !publicUrl && /^(127\.[\d.]+|::1|localhost)$/i.test(host);
  let registry: Promise<Registry> | undefined;

  return new Hono()
    .get("/healthz", async (c) => {
      const checks = {
        // Only a write notices a full disk.
        database: await writeValue(db, "probed", `${Math.floor(clock.now() / SECOND)}`).then(
          () => true,
          () => false,
        ),
        schedules: (await overdue(db, clock.now()).catch(() => 1)) === 0,
      };
      const ok = Object.values(checks).every(Boolean);
      return c.json({ ok, ...checks }, ok ? 200 : 503);
    })
    .get("/metrics", async (c) => {
      const isAllowed = metricsToken
        ? await timingSafeEqual(c.req.header("Authorization") ?? "", `Bearer ${metricsToken}`)
        : isLocal;
      if (!isAllowed) return c.text("Set SAMOVAR_METRICS_TOKEN, and send it as a bearer token.\n", 401);
      registry ??= gauges(services);
      const all = await registry;
      return c.text(await all.metrics(), 200, { "Content-Type": all.contentType });
    });
}

/** Each is read from the database when it is scraped, so counting costs a message nothing. */
async function gauges({ db, clock }: Services): Promise<Registry> {
  const { Gauge, Registry, collectDefaultMetrics } = await import("prom-client");
  const register = new Registry();
  collectDefaultMetrics({ register });
  function gauge<Value extends string>(
    name: string,
    help: string,
    read: (value: Value) => Promise<number>,
    [label, values]: [string, Value[]] | [] = [],
  ) {
    new Gauge({
      name: `samovar_${name}`,
      help,
      labelNames: label ? [label] : [],
      registers: [register],
      async collect() {
        for (const value of values ?? ["" as Value]) this.set(label ? { [label]: value } : {}, await read(value));
      },
    });
  }
  const lately = (time: SQLiteColumn): SQL => gt(time, clock.now() - HOUR);
  const spending = () => totalSpent(db, lately(modelCalls.startedAt));

  gauge("runs", "Runs that have not ended", (status) => rowsIn(db, runs, eq(runs.status, status)), [
    "status",
    ["active", "waiting"],
  ]);
  gauge(
    "runs_last_hour",
    "Runs begun in the last hour that have ended",
    (status) => rowsIn(db, runs, lately(runs.startedAt), eq(runs.status, status)),
    ["status", ["done", "failed", "cancelled"]],
  );
  gauge(
    "model_calls_last_hour",
    "Attempts to call a model in the last hour",
    (outcome) => rowsIn(db, modelCalls, lately(modelCalls.startedAt), eq(modelCalls.outcome, outcome)),
    ["outcome", ["answered", "failed", "lost"]],
  );
  gauge("tokens_last_hour", "Tokens spent in the last hour", async () => (await spending()).tokens);
  gauge(
    "dollars_last_hour",
    "US dollars spent in the last hour, where the price is known",
    async () => ((await spending()).micros ?? 0) / 1e6,
  );
  gauge(
    "turn_seconds",
    "How long the last hour's turns took",
    async (share) => quantile(await turnTimes(db, lately(runs.startedAt)), Number(share)) / SECOND,
    ["quantile", ["0.5", "0.95"]],
  );
  gauge("replies_pending", "Replies that no platform has taken yet", () =>
    rowsIn(db, replies, eq(replies.status, "pending")),
  );
  gauge("approvals_pending", "Approvals that wait for a person", () =>
    rowsIn(db, approvals, eq(approvals.status, "pending")),
  );
  gauge("schedules_overdue", "Schedules that are over five minutes late", () => overdue(db, clock.now()));
  return register;
}
