import { type Evidence, givingUp } from "./checks.ts";

const MOST_SHOWN = 8;

const sum = (numbers: number[]) => numbers.reduce((total, one) => total + one, 0);
const listed = (entries: [string, number][]) => entries.map(([name, count]) => `${name} ${count}`).join(", ");

/** The figures of a run, and the verdict of each check. */
export function report(evidence: Evidence, verdicts: Record<string, string[]>, seconds: number) {
  const { seed, counts, calls, purses, payments, sends, posts, strays, finished } = evidence;
  const jobs = [...evidence.jobs.values()];
  const under = (heading: string) =>
    listed(
      Object.entries(counts)
        .filter(([name]) => name.startsWith(`${heading}: `))
        .map(([name, count]): [string, number] => [`${name.slice(heading.length + 2)}:`, count])
        .sort(),
    );
  const kinds = [...new Set(jobs.map(({ kind }) => kind))].sort();
  const fullest = Math.max(...purses.map(({ billed, limit }) => billed / limit));
  const { outages, notices } = givingUp(evidence);
  const figures = {
    Seed: `${seed}, ${seconds} s`,
    Kills: `${counts.kills}, ${counts["kills amid runs"]} with runs under way (${under("kill")})`,
    Events: `${counts.events} messages, commands and clicks`,
    Jobs: listed(kinds.map((kind) => [kind, jobs.filter((job) => job.kind === kind).length])),
    Steps: `${finished.size} done at some kill`,
    Model: `${calls.length} requests (${under("model fault")})`,
    Outages: `${outages}, which led to ${notices} notices with Retry`,
    Platforms: under("platform fault"),
    Payments: `${payments.length}, and ${counts["unknown outcomes"]} answers to "Did this happen?" (${under("tool fault")})`,
    Budgets: `${purses.length}, with ${sum(purses.map(({ refusals }) => refusals))} refusals; the fullest was billed ${Math.round(fullest * 100)}%`,
    Repeated: `${strays.length} of ${posts.length} messages, after ${sends.filter(({ unheard }) => unheard).length} lost responses and the kills`,
  };
  return [
    ...Object.entries(figures).map(([name, figure]) => `${name.padEnd(10)} ${figure}`),
    ...Object.entries(verdicts).flatMap(([check, problems]) => [
      problems.length === 0 ? `✓ ${check}` : `✗ ${check}: ${problems.length} found`,
      ...problems.slice(0, MOST_SHOWN).map((problem) => `    ${problem}`),
    ]),
  ].join("\n");
}
