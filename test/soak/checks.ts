import type { Post } from "../fakes/platform.ts";
import { MOMENTS } from "./killer.ts";
import { GIVING_UP } from "./office.ts";
import { outagesOf, type SoakRecord } from "./record.ts";

/** What there is to judge by, once the bot has come to rest. */
export interface Evidence extends SoakRecord {
  /** Everything of the bot's that people can see. */
  posts: Post[];
  /** Those of them that the bot never learned had arrived, and so sent again. */
  strays: Post[];
  query(sql: string, ...params): ReturnType<typeof JSON.parse>[];
  log: string;
  violations: string[];
}

const endingsOf = ({ posts, strays }: Evidence, job) =>
  posts.filter((post) => post.room.id === job.room.id && job.endsWith?.(post) && !strays.includes(post));

export function givingUp(evidence: Evidence) {
  const { jobs, posts, strays } = evidence;
  const shown = posts.flatMap((post) => (strays.includes(post) ? [] : post.versions));
  return {
    outages: [...jobs.keys()].reduce((total, tag) => total + outagesOf(evidence, tag), 0),
    notices: shown.filter((text) => text.includes(GIVING_UP)).length,
  };
}

function* noEventIsLost(evidence: Evidence) {
  const { jobs, posts, query } = evidence;
  const talk = query("select text from messages where text like 'Just saying %'").map(({ text }) => text);
  for (const job of jobs.values()) {
    const { tag, kind, thread } = job;
    const [ending] = endingsOf(evidence, job);
    if (job.awaits) yield `${tag} in ${job.room.id} still waits for ${job.awaits}`;
    else if (job.endsWith && !ending) yield `${tag} has lost its ending`;
    else if (ending && ending.thread !== thread) yield `${tag} ended in thread ${ending.thread}, not ${thread}`;

    const stored = talk.filter((text) => text === `Just saying ${tag}.`).length;
    if (kind === "talk" && stored !== 1) yield `${tag} is stored ${stored} times`;
    if (kind === "sprint" && ending && outagesOf(evidence, tag) === 0) {
      if (!ending.text.startsWith("✓ Done")) yield `${tag} failed for no reason: ${ending.text}`;
      if (!posts.some(({ file }) => file?.text === `All about ${tag}.`)) yield `${tag} delivered no file`;
    }
  }
  const { outages, notices } = givingUp(evidence);
  if (notices > outages) yield `It gave up on the model ${notices} times, after only ${outages} outages`;
}

function* noStepRepeats(evidence: Evidence) {
  const { jobs, calls, finished, query } = evidence;
  const reached = new Map<string, number>();
  for (const { tag, name, phase, at } of calls) {
    const { kind, endedAt } = jobs.get(tag);
    // A sprint whose fix has failed rightly reviews the first draft again.
    const goesBack = phase < reached.get(tag) && !(kind === "sprint" && outagesOf(evidence, tag) > 0);
    if (goesBack) yield `${tag} asked the model for "${name}" after it had used the result`;
    if (at > endedAt) yield `${tag} asked the model for "${name}" after it had ended`;
    reached.set(tag, Math.max(phase, reached.get(tag) ?? 0));
  }
  for (const { key, ended_at } of query("select run || '#' || position as key, ended_at from steps")) {
    if (finished.has(key) && finished.get(key) !== ended_at) yield `Step ${key} was done at a kill, and ran again`;
  }
  for (const job of jobs.values()) {
    const { length } = endingsOf(evidence, job);
    if (length > 1) yield `${job.tag} ended ${length} times`;
  }
}

function* noActionRunsTwice(evidence: Evidence) {
  for (const job of evidence.jobs.values()) {
    const made = evidence.payments.filter(({ tag }) => tag === job.tag);
    if (made.length > 1) yield `${job.tag} was paid ${made.length} times`;
    if (made.some(({ approved }) => !approved)) yield `${job.tag} was paid without approval`;
    const [ending] = job.kind === "payment" ? endingsOf(evidence, job) : [];
    if (ending && ending.text.startsWith("Paid") !== made.length > 0) yield `The bank denies "${ending.text}"`;
  }
}

function* noBudgetIsPassed({ purses, query }: Evidence) {
  for (const { account, limit, billed } of purses) {
    const [{ tokens = 0 } = {}] = query("select tokens from accounts where name like ?", `% ${account}`);
    if (billed > limit) yield `${account} was billed ${billed} tokens, over its ${limit}`;
    if (billed > tokens) yield `${account} was billed ${billed} tokens, and the bot counted ${tokens}`;
  }
}

/** Only a message whose response was lost, or the last to its chat before a kill, may be sent again. */
function* repeatsStayInTheirWindow({ sends, strays, posts }: Evidence) {
  const lastOnes = new Set(new Map(sends.map((send) => [`${send.life} ${send.chat}`, send])).values());
  const inDoubt = sends.filter((send) => send.unheard || lastOnes.has(send));
  for (const { id, text, file } of strays) {
    if (!file && !inDoubt.some(({ post }) => post === id)) yield `Post ${id} went unrecorded for no reason: ${text}`;
  }
  const [again, excused] = [strays, inDoubt].map((list) => list.filter(({ file }) => file).length);
  if (again > excused) yield `${again} of ${posts.filter(({ file }) => file).length} files are repeats`;
}

function* itStaysSound({ query, log, violations }: Evidence) {
  const left = {
    "The database is damaged": "select * from pragma_integrity_check where integrity_check <> 'ok'",
    "A run has not ended": "select id, status, awaits from runs where status = 'active' or awaits = 'decision'",
    "A reply was not sent": "select key, status from replies where status <> 'sent'",
    "A draft was never finished": "select key, content from replies where draft",
    "A call is still reserved": "select step from model_calls where outcome = 'pending'",
  };
  for (const [problem, sql] of Object.entries(left)) {
    for (const row of query(sql)) yield `${problem}: ${JSON.stringify(row)}`;
  }
  yield* log.split("\n").filter((line) => /"kind":"(bug|outdated)"|"level":"(error|fatal)"/.test(line));
  yield* violations;
}

/** What has yet to happen for the other checks to mean something. */
export function* untried({ counts, interrupted, calls, purses, payments }: SoakRecord) {
  const wanted = [
    ...MOMENTS.map((moment) => `kill: ${moment}`),
    ...["429", "500", "stall", "cut stream"].map((fault) => `model fault: ${fault}`),
    ...["429", "500", "stall", "lost response"].map((fault) => `platform fault: ${fault}`),
    "unknown outcomes",
  ];
  yield* wanted.filter((what) => !counts[what]);
  for (const kind of ["question", "research", "roundtable", "sprint", "payment", "reminder", "scheduled"]) {
    for (const work of [`${kind}-telegram`, `${kind}-slack`]) {
      if (![...interrupted].some((tag) => tag.startsWith(work))) yield `a kill in the middle of a ${work}`;
    }
  }
  if (!calls.some(({ tag, phase, life }) => tag.startsWith("sprint") && phase > 1 && life <= counts.kills))
    yield "a kill after a sprint's plan";
  if (!purses.some(({ refusals, billed }) => refusals > 0 && billed > 0)) yield "a budget that was reached";
  if (payments.length === 0) yield "a payment";
  if (!(counts["kills amid runs"] >= counts.kills / 2)) yield "runs under way at half of the kills";
}

const CHECKS = {
  "no accepted event is lost": noEventIsLost,
  "no finished step repeats": noStepRepeats,
  "no dangerous action runs twice": noActionRunsTwice,
  "no budget is passed": noBudgetIsPassed,
  "repeats stay in their window": repeatsStayInTheirWindow,
  "it stays sound": itStaysSound,
  "everything was tried": untried,
};

/** What each check has found wrong. */
export const judge = (evidence: Evidence): Record<string, string[]> =>
  Object.fromEntries(Object.entries(CHECKS).map(([name, check]) => [name, [...check(evidence)]]));
