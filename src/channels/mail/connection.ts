import { ImapFlow } from "imapflow";
import { SECOND } from "../../core/clock.ts";
import { messageOf } from "../../core/errors.ts";
import type { ChatId } from "../../core/ids.ts";

export interface Mailbox {
  host: string;
  port: number;
  security: "tls" | "starttls" | "none";
  user: string;
  password: string;
  folder: string;
  /** Folded addresses, and domains with their `@`. */
  from: string[];
  chat: ChatId;
}

/** Works in the folder, which is opened read-only so that nothing is marked as read. Its errors name their cause. */
export async function inFolder<T>(
  { host, port, security, user, password, folder }: Mailbox,
  signal: AbortSignal,
  work: (imap: ImapFlow, validity: string) => Promise<T>,
): Promise<T> {
  const imap = new ImapFlow({
    host,
    port,
    auth: { user, pass: password },
    secure: security === "tls",
    doSTARTTLS: security === "starttls",
    connectionTimeout: 15 * SECOND,
    logger: false,
  });
  const close = (): void => imap.close();
  // It is followed by "close", and the next command rejects. Unheard, it would end the process.
  imap.on("error", () => {});
  signal.addEventListener("abort", close);
  try {
    await imap.connect();
    const { uidValidity } = await imap.mailboxOpen(folder, { readOnly: true });
    return await work(imap, String(uidValidity));
  } catch (error) {
    const { authenticationFailed, mailboxMissing, responseText } = Object(error);
    if (authenticationFailed) throw new Error(`${host} refuses the password of ${user}.`);
    throw new Error(mailboxMissing ? `${user} has no folder "${folder}".` : (responseText ?? messageOf(error)));
  } finally {
    signal.removeEventListener("abort", close);
    close();
  }
}
