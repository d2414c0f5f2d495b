import { and, desc, eq, isNull, ne, notInArray } from "drizzle-orm";
import { html } from "hono/html";
import { z } from "zod";
import { glimpse } from "../../core/text.ts";
import { totalSpent } from "../../model/spending.ts";
import { LASTING } from "../../runs/port.ts";
import { modelCalls } from "../../store/schema/model.ts";
import { runs } from "../../store/schema/runs.ts";
import { anchor, byline, cards, costText, href } from "../html.ts";
import type { Page } from "../view.ts";
import { headOf, RUN_HEAD, runsSeenBy } from "./run-head.ts";
import { timelinePage } from "./timeline.ts";

const PAGE = 40;

const FILTERS = {
  requests: and(ne(runs.chat, ""), isNull(runs.parent), notInArray(runs.name, [...LASTING, "click", "welcome"])),
  failed: eq(runs.status, "failed"),
  all: undefined,
};
const Query = z.object({
  show: z.enum(["requests", "failed", "all"]).catch("requests"),
  page: z.coerce.number().int().min(0).max(10_000).catch(0),
});

export const runsPage: Page = async (view) => {
  const { tx, say, query } = view;
  if (query.event) return timelinePage(view, query.event);
  const { show, page } = Query.parse(query);
  const found = await tx
    .select(RUN_HEAD)
    .from(runs)
    .where(and(FILTERS[show], await runsSeenBy(view)))
    .orderBy(desc(runs.startedAt), desc(runs.order))
    .limit(PAGE + 1)
    .offset(page * PAGE);

  const listed = [];
  for (const run of found.slice(0, PAGE)) {
    const cost = await totalSpent(tx, and(eq(modelCalls.event, run.event), eq(modelCalls.run, run.id)));
    const { name, asked, facts } = await headOf(view, run);
    listed.push(
      html`${anchor(asked ? glimpse(asked, 120) : name, "runs", { event: run.event })}${byline(...facts, asked && name, cost.calls > 0 && costText(cost, view))}`,
    );
  }
  const tabs = Query.shape.show
    .unwrap()
    .options.map(
      (one) =>
        html`<a href="${href("runs", { show: one })}" aria-current="${String(one === show)}">${say.filters[one]}</a>`,
    );
  const older = found.length > PAGE && anchor(say.older, "runs", { show, page: `${page + 1}` });
  return {
    title: say.pages.runs,
    body: html`<nav class="tabs">${tabs}</nav>${cards(listed, show === "failed" ? say.noFailures : say.noRuns)}${older}`,
  };
};
