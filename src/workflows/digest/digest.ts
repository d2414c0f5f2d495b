import { and, eq, inArray } from "drizzle-orm";
import { z } from "zod";
import { giveAnswer, sayStep } from "../../agents/answer.ts";
import type { Services } from "../../agents/services.ts";
import { checkStanding, insistOn } from "../../agents/standing.ts";
import { DAY } from "../../core/clock.ts";
import { idsOf } from "../../core/lists.ts";
import { paragraphs } from "../../core/markdown/write.ts";
import type { Button, Reply, Text } from "../../core/reply.ts";
import { textOnly } from "../../core/reply.ts";
import type { Source } from "../../core/source.ts";
import { stamp } from "../../core/time.ts";
import type { Words } from "../../core/words/index.ts";
import { dropNotices, leaveNotice } from "../../memory/notices.ts";
import { deskAt } from "../../outbox/desk.ts";
import type { Audience } from "../../people/audience.ts";
import { audienceOf, holdsAll, privateChatOf } from "../../people/audience.ts";
import type { Action } from "../../people/call.ts";
import { action } from "../../people/call.ts";
import type { ChatRow } from "../../people/directory.ts";
import { chatsAmong, findChat } from "../../people/directory.ts";
import type { Run, Workflow } from "../../runs/port.ts";
import type { Db } from "../../store/db.ts";
import { sources as sourceRows } from "../../store/schema/memory.ts";
import { members } from "../../store/schema/people.ts";
import { readValue, writeValue } from "../../store/values.ts";
import { digestPage } from "./page.ts";
import { readStretch, type Stretch } from "./reading.ts";
import { chatsMeant, readWanted } from "./request.ts";

const PREVIEW = "preview";
const FIRST_CATCHUP = 3 * DAY;

interface Chosen extends Stretch {
  preview: boolean;
  /** Some of what has been said since the last catch-up is left for the next. */
  leavesOut: boolean;
}

/** With `catchingUp`, it covers all of one person's groups since they last asked. */
export const digest =
  (services: Services, catchingUp: boolean): Workflow<{ input: string }> =>
  async (run, { input }) => {
    const { db, clock, voices } = services;
    const { schedule, background } = run.origin;
    const scene = await voices.scene(db, run.origin);
    const { chat, person, words } = scene;
    const say = (reply: Reply): Promise<void> => sayStep(services, run, reply);
    if (catchingUp && chat.type === "group") return say(words.digest.inPrivate);
    const markName = schedule ? `digest ${schedule}` : catchingUp ? `catchup ${person.id}` : undefined;

    const stretch = await run.step("choose", async (): Promise<Chosen | { unknown: string }> => {
      const [audience, until] = [await audienceOf(services, chat), clock.now()];
      const wanted = await readWanted(input, until, scene.timeZone);
      const meant = wanted.chats
        ? await chatsMeant(db, audience, wanted.chats)
        : { chats: chat.type === "private" ? await groupsOf(db, audience) : [chat] };
      if ("unknown" in meant) return meant;
      const mark =
        Number(markName && (await readValue(db, markName))) ||
        Math.min(until - (catchingUp ? FIRST_CATCHUP : DAY), schedule ? await setAt(db, schedule) : until);
      const since = wanted.since ?? mark;
      const leavesOut = !schedule && (wanted.chats !== "" || since > mark);
      return { ...meant, since, until, preview: wanted.preview, leavesOut };
    });
    if ("unknown" in stretch) return say(words.digest.noSuchChat(stretch.unknown));

    const reading = await readStretch(services, run, scene, stretch);
    const page =
      reading.all === 0
        ? words.digest.quiet(stamp(stretch.since, scene.timeZone))
        : digestPage(services, scene, stretch, reading, chat.type === "private");
    const isSilent = background && reading.points.length === 0;
    const isWanted =
      !isSilent &&
      (!stretch.preview || chat.type === "private" || (await approved(services, run, page, reading.sources)));
    // Reading may have taken minutes, and a preview a day.
    if (isWanted) await checkStanding(services, run, reading.sources);

    await run.step("post", (step) =>
      db.atomically(async (tx) => {
        if (markName && !stretch.leavesOut) await writeValue(tx, markName, `${stretch.until}`);
        if (isWanted) await giveAnswer(services, tx, step, page, reading);
      }),
    );
  };

/** When a schedule was set, which is when its source was recorded. */
const setAt = async (db: Db, schedule: string): Promise<number> =>
  (await db.select().from(sourceRows).where(eq(sourceRows.item, schedule)).get())?.time ?? Infinity;

/** The groups that a person is in, which is fewer than those that they may hear. */
async function groupsOf(db: Db, audience: Audience): Promise<ChatRow[]> {
  const own = await db
    .selectDistinct({ id: members.chat })
    .from(members)
    .where(and(inArray(members.person, [audience.here, audience.also]), eq(members.present, true)));
  return (await chatsAmong(db, idsOf(own))).filter(({ status }) => status === "enabled");
}

/** Shows it to whoever it runs for, in private. Silence for a day counts as no. */
async function approved(services: Services, run: Run, page: Text, sources: Source[]): Promise<boolean> {
  const { db, clock, voices } = services;
  const { person = "", event, schedule } = run.origin;
  const key = `preview ${run.id}`;
  const desk = deskAt(services, db, event);
  const deadline = await run.step("preview", async (step) => {
    const scopes = sources.map(({ scope }) => scope);
    await insistOn(services, step, async () => holdsAll(db, await audienceOf(services, privateChatOf(person)), scopes));
    const title = (await findChat(db, run.origin.chat))?.title ?? "";
    const button = (label: string, yes: boolean): Button => ({ label, action: PREVIEW, value: { run: run.id, yes } });
    const card = (words: Words): Reply => ({
      ...paragraphs(words.digest.preview(title), page),
      buttons: [[button(words.approvals.approve, true), button(words.approvals.reject, false)]],
    });
    await desk.tell(key, { chat: person }, card);
    // Some platforms let a bot write only to those who have written to it.
    if ((await findChat(db, person))?.status !== "enabled") {
      const { words, person: owner } = await voices.scene(db, run.origin);
      await db.atomically((tx) =>
        leaveNotice(tx, { person, about: key, content: card(words), time: desk.now }, sources),
      );
      await desk.tell(`unreached ${schedule ?? run.id}`, run.origin, () => words.digest.previewInInbox(owner.name));
    }
    return clock.now() + DAY;
  });
  const yes = (await run.waitFor<boolean>(PREVIEW, deadline)) ?? false;
  await run.step("close the preview", async () => {
    await dropNotices(db, { about: key });
    await desk.retell(key, person, (words) => paragraphs(page, words.digest.previewed(yes)));
  });
  return yes;
}

export const previewAction = ({ runs }: Services): Action =>
  action({
    name: PREVIEW,
    value: z.object({ run: z.string(), yes: z.boolean() }),
    async press({ tx, card }, { run, yes }) {
      await runs.signal(run, PREVIEW, yes, tx);
      return { card: textOnly(card) };
    },
  });
