import type { FetchMessageObject, FetchQueryObject, ImapFlow } from "imapflow";

/** Undefined if the mail is gone. imapflow answers the same for a broken connection, which must not pass for that. */
export async function fetched(
  imap: ImapFlow,
  uid: number,
  query: FetchQueryObject,
): Promise<FetchMessageObject | undefined> {
  const mail = await imap.fetchOne(String(uid), query, { uid: true });
  if (!mail && (await search(imap, { uid: String(uid) })).length > 0)
    throw new Error("The server did not hand over a mail.");
  return mail || undefined;
}

export async function search(imap: ImapFlow, query: Parameters<ImapFlow["search"]>[0]): Promise<number[]> {
  const uids = await imap.search(query, { uid: true });
  if (!Array.isArray(uids)) throw new Error("The server did not answer a search.");
  return uids.sort((a, b) => a - b);
}

/** The UID after which the mail since `time` begins. IMAP compares whole days. */
export async function lastBefore(imap: ImapFlow, time: number): Promise<number> {
  // Asked first, or a mail that came between the two searches would be passed over.
  const newest = (await search(imap, { uid: "*" })).at(-1) ?? 0;
  const [first] = await search(imap, { since: new Date(time) });
  return first ? first - 1 : newest;
}
