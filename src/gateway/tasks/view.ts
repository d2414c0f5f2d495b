import { and, asc, desc, eq, isNotNull, isNull, like, or } from "drizzle-orm";
import type { Services } from "../../agents/services.ts";
import type { ChatId, PostId } from "../../core/ids.ts";
import type { TextFile } from "../../core/reply.ts";
import { hasEnded, type Task, type Tasks } from "../../core/task.ts";
import { eventAt } from "../../memory/history.ts";
import { findWork, type Work } from "../../memory/works.ts";
import { audienceAsLastKnown, holdsAll } from "../../people/audience.ts";
import { findChat, findPerson } from "../../people/directory.ts";
import type { Db } from "../../store/db.ts";
import { events } from "../../store/schema/events.ts";
import { replies } from "../../store/schema/outbox.ts";
import { runs, steps } from "../../store/schema/runs.ts";
import { pendingIn } from "../../tools/approvals/records.ts";
import { fullRecord } from "../../workflows/roundtable/card.ts";

const MOST_LISTED = 500;

type RunRow = Pick<typeof runs.$inferSelect, "id" | "status" | "startedAt">;
type ReplyRow = typeof replies.$inferSelect;

/** A task has no record of its own. It is read off the runs and the replies of the event that started it. */
export const tasksOf = (services: Services): Tasks => ({
  find: (chat, id) => findTask(services, chat, id),
  async ids(chat) {
    const started = await services.db
      .select({ post: events.post })
      .from(events)
      .where(and(eq(events.chat, chat), isNotNull(events.post)))
      .orderBy(desc(events.id))
      .limit(MOST_LISTED);
    return started.flatMap(({ post }) => post ?? []);
  },
});

/** The turn, and then the skill's own run once it has begun. */
export const runsOf = (db: Db, event: string): Promise<RunRow[]> =>
  db
    .select({ id: runs.id, status: runs.status, startedAt: runs.startedAt })
    .from(runs)
    .where(
      and(
        eq(runs.event, event),
        isNull(runs.parent),
        or(eq(runs.id, `turn ${event}`), like(runs.id, `% for turn ${event}`)),
      ),
    )
    .orderBy(asc(runs.order));

/**
 * A waiting caller asks several times a second, so this opens no transaction, which would hold up every writer. The
 * order of reading stands in for one: a run that has ended has all of its replies, and the audience is checked last.
 */
async function findTask({ db, voices }: Services, where: ChatId, id: PostId): Promise<Task | undefined> {
  const chat = await findChat(db, where);
  const event = await eventAt(db, { chat: where, post: id });
  const run = event && (await runsOf(db, event.id)).at(-1);
  if (chat?.status !== "enabled" || !event || !run) return undefined;
  const audience = await audienceAsLastKnown(db, chat);

  const said = await db
    .select()
    .from(replies)
    .where(and(eq(replies.event, event.id), eq(replies.chat, chat.id)));
  const own = said.find(({ key }) => key === run.id);
  const work = await findWork(db, audience, run.id);
  const state = await stateOf(db, run, own, work);

  const done = await db
    .select({ sources: steps.sources, time: steps.endedAt })
    .from(steps)
    .where(eq(steps.event, event.id));
  const scopes = done.flatMap(({ sources }) => sources ?? []).map(({ scope }) => scope);
  const isBlocked = (await findPerson(db, event.person ?? ""))?.role === "blocked";
  if (isBlocked || !(await holdsAll(db, audience, scopes))) return undefined;

  const { words } = voices.of(chat);
  const task = {
    id,
    thread: event.thread,
    state,
    results: [],
    time: done.reduce((latest, { time }) => Math.max(latest, time), run.startedAt),
    status: state === "held" ? words.approvals.withAdmins : (own?.content.markdown ?? ""),
  };
  if (!work || !hasEnded(task)) return task;
  if (work.kind !== "roundtable") return { ...task, results: said.flatMap(deliveryIn) };
  return { ...task, results: [{ name: "result.md", text: task.status }, fullRecord(words, work.record)] };
}

async function stateOf(db: Db, run: RunRow, own: ReplyRow | undefined, work: Work | undefined): Promise<Task["state"]> {
  if (run.status === "cancelled" || run.status === "failed") return run.status;
  if (run.status === "done") return work ? (work.status === "failed" ? "failed" : "done") : "declined";
  if (own?.content.onReply?.command === "answer") return "asking";
  if ((await pendingIn(db, run.id)).length > 0) return "held";
  return run.id.startsWith("turn ") ? "queued" : "working";
}

const deliveryIn = ({ content: { markdown, files } }: ReplyRow): TextFile[] =>
  files ? [{ name: "result.md", text: markdown }, ...files] : [];
