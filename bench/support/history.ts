import { cpSync, existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openStage, type Stage } from "./stage.ts";
import { talker } from "./talk.ts";

export const HISTORY = 100_000;
const OPEN_GROUPS = 5;
/** Messages that follow each other in one group. */
const BURST = 20;
/** The fake looks through all waiting updates at each poll, so they are not all given to it at once. */
const AT_ONCE = 10_000;

const kept = process.env.BENCH_HISTORIES ?? mkdtempSync(join(tmpdir(), "samovar-history-"));
if (!process.env.BENCH_HISTORIES) process.on("exit", () => rmSync(kept, { recursive: true }));

export type LivedIn = Awaited<ReturnType<typeof withTeam>>;

async function withTeam(settings?: Record<string, string>) {
  const stage = await openStage("samovar", settings);
  const others = Array.from({ length: OPEN_GROUPS - 1 }, (_, n) => stage.telegram.group(`Team ${n}`, stage.people));
  return { ...stage, groups: [stage.group, ...others] };
}

/** The team talks among itself, in all its open groups, faster than the bot can listen. Each `round` is new talk. */
export function chatter({ telegram, people, groups }: LivedIn, count: number, round: number): void {
  const { message } = talker(round * 7919);
  const numberOf = ({ id }) => Number(id.split(":")[1]);
  for (let n = 0; n < count; n++) {
    const [author, group] = [people[n % people.length], groups[Math.floor(n / BURST) % groups.length]];
    // Given as bare updates, since the fake would keep a million messages in memory.
    telegram.inject({
      message: {
        message_id: round * 1e5 + n,
        date: Math.floor(Date.now() / 1000),
        from: { id: numberOf(author), is_bot: false, first_name: author.name, username: `user${numberOf(author)}` },
        chat: { id: numberOf(group), type: "group", title: group.name },
        text: message(),
      },
    });
  }
}

/** Ira adds the bot to groups, and they are guest groups until she says otherwise. Returns the card in each. */
export async function enable({ telegram, people: [ira], until }: Stage, groups: Stage["group"][]) {
  for (const group of groups) await telegram.addBot(ira, group);
  const cards = [];
  for (const group of groups)
    cards.push(await until(() => telegram.posts(group).find(({ buttons }) => buttons.includes("Open"))));
  return cards;
}

async function record(folder: string, messages: number): Promise<void> {
  const stage = await withTeam();
  try {
    await stage.start();
    for (const card of await enable(stage, stage.groups)) await stage.telegram.click(stage.people[0], card, "Open");
    for (let round = 1; round <= messages / AT_ONCE; round++) {
      chatter(stage, AT_ONCE, round);
      await stage.telegram.acknowledged();
    }
    await stage.stop();
    cpSync(stage.home, folder, { recursive: true });
  } finally {
    await stage.close();
  }
}

/** A bot, not yet started, that has heard that many messages. A question in its `group` may draw on all of them. */
export async function openLivedIn(messages = HISTORY, settings?: Record<string, string>): Promise<LivedIn> {
  const folder = join(kept, String(messages));
  if (!existsSync(folder)) await record(folder, messages);
  const stage = await withTeam(settings);
  cpSync(folder, stage.home, { recursive: true });
  // The fake is new, and would give out again the ids that setting up has used.
  stage.telegram.skipIds(1000);
  return stage;
}
