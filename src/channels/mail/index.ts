import { hash } from "node:crypto";
import type { FetchMessageObject, ImapFlow } from "imapflow";
import { z } from "zod";
import { Blocked, type Host, type Inlet } from "../../core/channel.ts";
import { backoff, type Clock, DAY, MINUTE, SECOND, within } from "../../core/clock.ts";
import { messageOf } from "../../core/errors.ts";
import { isAmong } from "../../core/ids.ts";
import type { Log } from "../../core/log.ts";
import { inFolder, type Mailbox } from "./connection.ts";
import { LARGEST_MAIL, letterOf, senderOf, unreadLetter } from "./letter.ts";
import { fetched, lastBefore, search } from "./queries.ts";

/** A server that announces new mail is heard sooner. */
const POLL_EVERY = MINUTE;

/** The last mail that was dealt with, and when. UIDs count only while the folder's `validity` stays the same. */
const Cursor = z.object({ validity: z.string(), uid: z.number(), time: z.number() });

export function mailChannel(mailbox: Mailbox, { clock, log }: { clock: Clock; log: Log }): Inlet {
  const cursorName = `${mailbox.user} ${mailbox.host} ${mailbox.folder}`;

  async function take(host: Host, imap: ImapFlow, mail: FetchMessageObject): Promise<void> {
    const { uid, envelope, size = 0 } = mail;
    const from = senderOf(envelope);
    if (!from || !isAmong(from, mailbox.from))
      return log.info({ uid }, "A mail was left alone, since its sender is not listed");
    const whole = size > LARGEST_MAIL ? undefined : await fetched(imap, uid, { source: true, bodyStructure: true });
    const why = size > LARGEST_MAIL ? "it is larger than 25 MB" : "it has been deleted";
    const text = whole?.source
      ? await letterOf(whole.source, envelope, whole.bodyStructure)
      : unreadLetter(envelope, why);
    // Not the UID: a mail that is delivered twice, or a folder that is rebuilt, has new ones.
    const key = hash("sha256", JSON.stringify([from, envelope?.messageId, envelope?.date, text]));
    const sender = { id: `mail:${from}`, name: from };
    const arrival = {
      type: "arrival",
      kind: "mail",
      key: `mail:${key}`,
      chat: { id: mailbox.chat },
      sender,
      text,
    } as const;
    await host.accept([{ ...arrival, time: clock.now() }]).catch((error) => {
      if (!(error instanceof Blocked)) throw error;
      log.info({ uid }, "A mail was left alone, since its sender is blocked");
    });
  }

  /** The cursor moves only past what is stored. Where UIDs are of no use, it goes back a day. */
  async function catchUp(host: Host, imap: ImapFlow, validity: string): Promise<void> {
    const saved = await host.cursors.get(cursorName);
    const last = saved ? Cursor.parse(JSON.parse(saved)) : { validity: "", uid: 0, time: clock.now() };
    const save = (uid: number, time: number): Promise<void> =>
      host.cursors.set(cursorName, JSON.stringify({ validity, uid, time }));
    const after = last.validity === validity ? last.uid : await lastBefore(imap, last.time - DAY);
    if (last.validity !== validity) await save(after, last.time);

    // `n:*` holds the newest mail even when its UID is below n.
    const uids = (await search(imap, { uid: `${after + 1}:*` })).filter((uid) => uid > after);
    for (const uid of uids) {
      const mail = await fetched(imap, uid, { envelope: true, size: true, internalDate: true });
      if (mail) await take(host, imap, mail);
      await save(uid, clock.now());
    }
  }

  async function follow(host: Host, imap: ImapFlow, validity: string, onCaughtUp: () => void): Promise<void> {
    let wake = (): void => {};
    for (const event of ["exists", "close"] as const) imap.on(event as "close", () => wake());
    while (imap.usable) {
      const news = new Promise<void>((resolve) => {
        wake = resolve;
      });
      await catchUp(host, imap, validity);
      onCaughtUp();
      // The next command ends it.
      void imap.idle().catch(() => {});
      await within(clock, POLL_EVERY, news);
    }
  }

  return {
    name: "mail",
    hasOneListener: true,
    async listen(host, signal) {
      let failures = 0;
      const onCaughtUp = (): void => {
        if (failures > 0) log.info({}, "Mail is being read again");
        failures = 0;
      };
      while (!signal.aborted) {
        await inFolder(mailbox, signal, (imap, validity) => follow(host, imap, validity, onCaughtUp)).catch(
          (error) =>
            signal.aborted || log.warn({ problem: messageOf(error) }, "Mail cannot be read, and waits in its folder"),
        );
        await clock.sleep(backoff(++failures, SECOND, 5 * MINUTE), signal);
      }
    },
  };
}
