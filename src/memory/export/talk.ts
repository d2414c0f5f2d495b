import type { ChatId } from "../../core/ids.ts";
import type { Said } from "../history.ts";
import type { Line } from "../import/json-lines.ts";
import { NAMED } from "../import/past.ts";
import type { Sink } from "./folder.ts";
import { inline, literal, page } from "./markdown.ts";
import { linkTo, type Page } from "./pages.ts";
import type { Vault } from "./vault.ts";

/** What the other pages need to know of the talk. */
export interface Talk {
  count: number;
  months: Map<ChatId, Page[]>;
  /** The chats in which each person has spoken. */
  spokenIn: Map<string, Set<ChatId>>;
  /** A link to each of the messages that were asked for. */
  cited: Map<string, string>;
}

/** Writes each chat's talk as a page a month, and all of it as JSON Lines, holding only a little at a time. */
export async function writeTalk(
  vault: Vault,
  chats: ChatId[],
  read: (chat: ChatId) => AsyncIterable<Said[]>,
  wanted: Set<string>,
): Promise<Talk> {
  const talk: Talk = { count: 0, months: new Map(), spokenIn: new Map(), cited: new Map() };
  const messages = vault.folder.open("data/messages.jsonl");
  const answers = vault.folder.open("data/answers.jsonl");

  for (const chat of chats) {
    const months: Page[] = [];
    let open: { month: Page; sink: Sink } | undefined;
    for await (const some of read(chat)) {
      for (const said of some) {
        const when = vault.stamp(said.time);
        const title = when.slice(0, 7);
        // A message that arrived late stays where it arrived.
        if (!open || title > open.month.title) {
          open?.sink.close();
          const home = vault.chat(chat);
          const month = { path: `${home.path}/${title}`, title };
          open = { month, sink: vault.folder.open(`${month.path}.md`) };
          open.sink.write(page({ type: "talk" }, `${home.title}, ${title}`, linkTo(home)));
          months.push(month);
        }
        const block = wanted.has(said.id) ? said.id.replaceAll(/[^a-z\d-]/gi, "-") : "";
        if (block) talk.cited.set(said.id, linkTo(open.month, when, block));
        if (said.author) talk.spokenIn.set(said.author, (talk.spokenIn.get(said.author) ?? new Set()).add(chat));
        open.sink.write(`\n${paragraphOf(vault, said, when)}${block && ` ^${block}`}\n`);
        // Imported again, an answer would have lost its sources, and with them the limits on who may hear it.
        (said.author && said.post ? messages : answers).write(`${JSON.stringify(lineOf(vault, said))}\n`);
      }
      talk.count += some.length;
    }
    open?.sink.close();
    talk.months.set(chat, months);
  }
  messages.close();
  answers.close();
  return talk;
}

function paragraphOf(
  vault: Vault,
  { author, authorName, thread, forwardedFrom, attachments, text }: Said,
  when: string,
): string {
  const marks = [
    thread && `in thread ${thread}`,
    forwardedFrom && `forwarded from ${forwardedFrom}`,
    attachments?.length && `with ${attachments.map(({ name }) => name).join(", ")}`,
  ].flatMap((mark) => (mark ? inline(mark) : []));
  return [[vault.person(author, authorName), when, ...marks].join(" · "), literal(text)].filter(Boolean).join("\n");
}

function lineOf({ chats }: Vault, said: Said): Line {
  const { chat, id, post, author, authorName, time, text, thread, forwardedFrom, outside, attachments } = said;
  const name = author?.startsWith(NAMED) ? author.slice(NAMED.length) : (author ?? "Samovar");
  const title = chats.get(chat)?.title;
  return {
    chat,
    id: post ?? id,
    author: name,
    time: new Date(time).toISOString(),
    text,
    thread: thread || undefined,
    chatTitle: title === chat ? undefined : title,
    authorName: authorName === name ? undefined : authorName || undefined,
    forwardedFrom: forwardedFrom ?? undefined,
    bot: !author || (outside && forwardedFrom === null) || undefined,
    files: attachments?.map((attachment) => attachment.name),
  };
}
