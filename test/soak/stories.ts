import type { Post } from "../fakes/platform.ts";
import type { Dice } from "./dice.ts";
import type { Office, Place } from "./office.ts";
import type { SoakRecord } from "./record.ts";

type Story = (office: Office, dice: Dice, record: SoakRecord) => Promise<unknown>;

/** Enough for about four of the dearest calls. */
const ALLOWANCE = 40_000;
const SPENDS = 6;

const times = <T>(count: number, make: () => T) => Array.from({ length: count }, make);
const names = ({ text }: Post, words: string) => new RegExp(`${words}(?!\\d)`).test(text);
const answers = (tag: string) => (post: Post) => post.text.includes(`The answer to ${tag}.`);

async function asks(office: Office, dice: Dice, kind: string, place: Place) {
  const job = office.newJob(kind, place);
  const said = await office.ask(job, place, `what about ${job.tag}?`);
  if (dice.chance(0.1)) await office.platform.redeliver(said);
  await office.ends(job, answers(job.tag));
}

/** A dozen at once is a flood, which the bot holds back. */
const question: Story = (office, dice) => {
  const place = dice.pick(office.places);
  return Promise.all(times(dice.chance(0.04) ? 12 : 1 + dice.upTo(1), () => asks(office, dice, "question", place)));
};

const research: Story = (office, dice) => asks(office, dice, "research", dice.pick(office.places));

const talk: Story = async (office, dice) => {
  const place = dice.pick(office.places.filter(({ room, author }) => room !== author));
  await office.say(place, `Just saying ${office.newJob("talk", place).tag}.`);
};

const roundtable: Story = async (office, dice) => {
  const place = dice.pick(office.places);
  const job = office.newJob("roundtable", place);
  await office.ask(job, place, `/roundtable Postgres or SQLite for ${job.tag}?`);
  await office.ends(job, ({ text }) => text.includes(`It suits ${job.tag}.`));
};

const sprint: Story = async (office, dice) => {
  const place = dice.pick(office.places);
  const job = office.newJob("sprint", place);
  await office.ask(job, place, `/sprint write up ${job.tag}`);
  const delivers = (post) => names(post, job.tag) && post.buttons.includes("Revise");
  await office.ends(job, delivers, (post) => names(post, job.tag) && office.press(place.author, post, "Approve"));
};

/** The owner decides, at times with a double click. Asked whether it happened, they look at the bank. */
const payment: Story = async (office, dice, record) => {
  const place = {
    ...dice.pick(office.places.filter(({ room }) => !office.staff.includes(room))),
    author: office.owner,
  };
  const job = office.newJob("payment", place);
  const [approves, twice] = [dice.chance(0.85), dice.chance(0.3)];
  await office.ask(job, place, `please settle ${job.tag}`);
  function decide(card: Post) {
    if (!names(card, job.tag)) return;
    if (office.press(office.owner, card, approves ? "Approve" : "Reject")) {
      job.approved = approves;
      if (twice) office.click(office.owner, card, "Approve");
    }
    const paid = record.payments.some(({ tag }) => tag === job.tag);
    if (office.press(office.owner, card, paid ? "It happened" : "It did not")) record.count("unknown outcomes");
  }
  await office.ends(job, (post) => names(post, `(Paid|Unpaid) ${job.tag}`), decide);
};

const reminder: Story = async (office, dice) => {
  const place = dice.pick(office.places);
  const job = office.newJob("reminder", place);
  await office.ask(job, place, `/remind in ${2 + dice.upTo(4)} seconds ${job.tag}`);
  await office.ends(job, (post) => names(post, job.tag) && post.buttons.includes("Snooze"));
};

const scheduled: Story = async (office, dice) => {
  const place = dice.pick(office.places);
  const job = office.newJob("scheduled", place);
  await office.ask(job, place, `/schedule in ${2 + dice.upTo(4)} seconds tell us about ${job.tag}`);
  await office.ends(job, answers(job.tag));
};

/** A newcomer in a new group gets a small budget, and asks for more than it holds, in several threads at once. */
const spending: Story = async (office, dice, record) => {
  const { platform, owner } = office;
  const author = platform.person(`Spender${record.purses.length}`);
  const room = platform.group(`Shop${record.purses.length}`, [owner, author], { threads: true });
  const [kind, whose] = dice.pick([
    ["chat", room],
    ["person", author],
  ] as const);
  const purse = { account: `${kind} ${whose.id}`, limit: ALLOWANCE, billed: 0, refusals: 0 };
  record.purses.push(purse);
  office.rooms.push(room);

  await office.say({ room, author: owner }, "/help");
  const threads = await Promise.all(times(SPENDS, () => platform.openThread(author, room, "Shopping")));
  await platform.acknowledged();
  const inPrivate = { room: owner, author: owner };
  await office.say(inPrivate, `/budget ${whose.id} ${dice.pick([ALLOWANCE, `$${ALLOWANCE / 1e6}`])}`);
  await platform.acknowledged();
  // A thread's turns go in order, so once this is answered the limit is set.
  await asks(office, dice, "question", inPrivate);

  await Promise.all(
    threads.map(async (thread) => {
      const job = Object.assign(office.newJob("spending", { room, thread, author }), { purse });
      await office.ask(job, { room, thread, author }, `what about ${job.tag}?`);
      const refuses = (post: Post) => post.thread === thread && post.buttons.includes("Raise for today");
      if (refuses(await office.ends(job, (post) => answers(job.tag)(post) || refuses(post)))) purse.refusals++;
    }),
  );
};

/** The stories that go on side by side, each with the longest rest in milliseconds before it is told again. */
export const STORIES: [Story, number][] = [
  [question, 1500],
  [research, 12_000],
  [talk, 3000],
  [roundtable, 12_000],
  [sprint, 4000],
  [sprint, 30_000],
  [payment, 1000],
  [payment, 4000],
  [reminder, 4000],
  [scheduled, 10_000],
  [spending, 25_000],
];
