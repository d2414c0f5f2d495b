import { and, asc, eq } from "drizzle-orm";
import { Activity } from "../core/activity.ts";
import { type Channel, Refusal } from "../core/channel.ts";
import { backoff, type Clock, DAY, MINUTE, SECOND, within } from "../core/clock.ts";
import { messageOf } from "../core/errors.ts";
import { type ChatId, channelOf } from "../core/ids.ts";
import type { Log } from "../core/log.ts";
import { moveChat, presentId } from "../people/moving.ts";
import { arg, type Db, prepared } from "../store/db.ts";
import type { Peers } from "../store/peers.ts";
import { replies } from "../store/schema/outbox.ts";
import { deliver, type ReplyRow } from "./delivery.ts";

export interface SenderDeps {
  db: Db;
  clock: Clock;
  log: Log;
  channels: ReadonlyMap<string, Channel>;
  /** One worker sends for all, so that order and pace hold. Until `begin`, this one only tells it what is new. */
  peers?: Peers;
}

/** About a day of tries, at the longest backoff. */
const MOST_FAILURES = DAY / MINUTE;

const nextPending = prepared((db) =>
  db
    .select()
    .from(replies)
    .where(and(eq(replies.status, "pending"), eq(replies.chat, arg("chat"))))
    .orderBy(asc(replies.draft), asc(replies.id))
    .limit(1),
);

// A reply that changed while it was being sent has a new version, and stays pending.
const settle = (status: "sent" | "refused") =>
  prepared((db) =>
    db
      .update(replies)
      .set({ status })
      .where(and(eq(replies.id, arg("id")), eq(replies.version, arg("version")))),
  );
const markSent = settle("sent");
const markRefused = settle("refused");

/** Sends each chat's pending replies in order. Chats go side by side, so one that must wait delays no other. */
export class Sender {
  readonly #deps: SenderDeps;
  readonly #sending = new Activity<{ nudged: AbortController }>();
  /** When each bucket may take its next draft. */
  readonly #draftTurns = new Map<string, number>();
  readonly #stopping = new AbortController();
  #begun = false;

  constructor(deps: SenderDeps) {
    this.#deps = deps;
  }

  /** Takes up what was left unsent. */
  async begin(): Promise<void> {
    const { db } = this.#deps;
    this.#begun = true;
    const waiting = await db.selectDistinct({ chat: replies.chat }).from(replies).where(eq(replies.status, "pending"));
    for (const { chat } of waiting) this.nudge(chat);
  }

  idle(): Promise<void> {
    return this.#sending.idle();
  }

  async stop(graceMs: number): Promise<void> {
    await within(this.#deps.clock, graceMs, this.idle());
    this.#stopping.abort();
    for (const sending of this.#sending.all()) sending.nudged.abort();
  }

  /** Says that a chat has something new to send. Replies for a channel that is not running stay pending. */
  nudge(chat: ChatId): void {
    const { peers, channels } = this.#deps;
    // The sender also looks by itself, each second.
    if (peers && !this.#begun) return void peers.tell("reply", chat).catch(() => {});
    const channel = channels.get(channelOf(chat));
    const sending = this.#sending.get(chat);
    if (sending) sending.nudged.abort();
    else if (channel) void this.#drain(chat, channel);
  }

  async #drain(chat: ChatId, channel: Channel): Promise<void> {
    const { db, clock, log } = this.#deps;
    const sending = { nudged: new AbortController() };
    this.#sending.begin(chat, sending);
    let failures = 0;
    while (!this.#stopping.signal.aborted) {
      // A message that cannot be recorded would be sent again after a restart.
      await db.outage()?.over;
      sending.nudged = new AbortController();
      try {
        const row = await nextPending(db).get({ chat });
        if (!row && !sending.nudged.signal.aborted) break;
        if (!row) continue;
        const pause = row.draft ? this.#draftPause(channel, chat) : 0;
        if (pause > 0) await clock.sleep(pause, sending.nudged.signal);
        else await this.#send(channel, row, failures >= MOST_FAILURES);
        failures = 0;
      } catch (error) {
        if (this.#stopping.signal.aborted) break;
        if (db.outage()) continue;
        log.warn({ chat, error: messageOf(error), failures: ++failures }, "A reply could not be sent yet");
        await clock.sleep(backoff(failures, SECOND / 2, MINUTE), this.#stopping.signal);
      }
    }
    this.#sending.end(chat);
  }

  /** Takes the bucket's turn if it has come. */
  #draftPause(channel: Channel, chat: ChatId): number {
    const pace = channel.draftPace?.(chat);
    if (!pace) return 0;
    const now = this.#deps.clock.now();
    for (const [bucket, turn] of this.#draftTurns) if (turn <= now) this.#draftTurns.delete(bucket);
    const turn = this.#draftTurns.get(pace.bucket);
    if (turn === undefined) this.#draftTurns.set(pace.bucket, now + pace.everyMs);
    return (turn ?? now) - now;
  }

  async #send(channel: Channel, row: ReplyRow, lastTry: boolean): Promise<void> {
    const { db, clock, log } = this.#deps;
    const ids = { chat: row.chat, event: row.event };
    try {
      if (!row.draft || channel.draftPace) await deliver(db, channel, row);
      await markSent(db).run(row);
    } catch (error) {
      const reason = error instanceof Refusal ? error.reason : undefined;
      if (reason?.because === "rateLimited") {
        log.info({ ...ids, waitMs: reason.waitMs }, "The platform asks this chat to wait");
        await clock.sleep(reason.waitMs, this.#stopping.signal);
      } else if (reason?.because === "moved") {
        await db.atomically((tx) => moveChat(tx, row.chat, reason.to));
        this.nudge(await presentId(db, row.chat));
      } else if (reason || lastTry) {
        log.error({ ...ids, error: messageOf(error) }, "A reply was refused and will not be sent");
        await markRefused(db).run(row);
      } else throw error;
    }
  }
}
