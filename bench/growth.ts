import { enable, HISTORY, type LivedIn, openLivedIn } from "./support/history.ts";
import type { Figure } from "./support/report.ts";
import { talker } from "./support/talk.ts";
import { delays, idleMemory } from "./support/turns.ts";

const USUAL = { history: HISTORY, chats: 100, approvals: 100 };
const POST = { name: "post", arguments: { chat: "Team 0", text: "We ship today." } };

/** Gives the team more groups, each with a session under way, and has Ira ask there for things that need approval. */
async function crowdWith(stage: LivedIn, { chats, approvals }: typeof USUAL): Promise<void> {
  const { telegram, model, people } = stage;
  const groups = Array.from({ length: chats }, (_, n) => telegram.group(`Group ${n}`, people));
  const { question } = talker(4);
  await stage.start();
  await enable(stage, groups);
  await stage.ask("/budget person 100m");
  for (const group of groups) await stage.ask(`@bot ${question()}`, group);
  model.on("tell the team", { toolCalls: [POST] });
  for (let n = 0; n < approvals; n++) await stage.ask("@bot tell the team", groups[n % chats]);
  const [{ waiting }] = stage.query("select count(*) waiting from approvals where status = 'pending'");
  if (waiting !== approvals) throw new Error(`${waiting} approvals are waiting, and not ${approvals}.`);
  // What is measured is the cost of having these, and not the heap that making them grew.
  await stage.start();
}

/** What a turn and an idle bot cost with ten times as much of one thing. */
export default async function growth(): Promise<Figure[]> {
  const kinds = Object.keys(USUAL);
  const stages: LivedIn[] = [];
  try {
    for (const size of [USUAL, ...kinds.map((kind) => ({ ...USUAL, [kind]: USUAL[kind] * 10 }))]) {
      stages.push(await openLivedIn(size.history, { SAMOVAR_DAILY_TOKENS: "100m" }));
      await crowdWith(stages.at(-1), size);
    }
    const [memory, delay] = [await idleMemory(stages), await delays(stages)];
    return kinds.flatMap((kind, n) => [
      { name: `Ten times the ${kind}, turn`, unit: "ms", value: delay[n + 1], floor: delay[0], limit: 1.3 },
      { name: `Ten times the ${kind}, memory`, unit: "MB", value: memory[n + 1], floor: memory[0], limit: 1.3 },
    ]);
  } finally {
    await Promise.all(stages.map((stage) => stage.close()));
  }
}
