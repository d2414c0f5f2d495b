import { channelOf } from "../../core/ids.ts";
import { bullets, lines, link, md, paragraphs } from "../../core/markdown/write.ts";
import type { Text } from "../../core/reply.ts";
import { clip, fold, hasPhrase } from "../../core/text.ts";
import { stamp } from "../../core/time.ts";
import type { Linking } from "../../memory/citation.ts";
import type { PersonRow } from "../../people/directory.ts";
import type { Scene } from "../../people/voices.ts";
import type { Point } from "./points.ts";
import type { Reading, Stretch } from "./reading.ts";

function concerns({ name, handle }: PersonRow, { text, who, on }: Point): boolean {
  const said = fold([text, who, on].join(" "));
  return [name, name.split(" ")[0], handle].some((one) => one && hasPhrase(said, fold(one)));
}

/** With `mineFirst`, what names the reader comes before the rest. */
export function digestPage(
  { channels }: Linking,
  { chat, person, words, timeZone }: Scene,
  { chats, since }: Stretch,
  { points, all, unread }: Reading,
  mineFirst: boolean,
): Text {
  const say = words.digest;
  const elsewhere = chats.some(({ id }) => id !== chat.id);
  function line({ kind, text, who, on, message: { chat: from, thread, post, time } }: Point): Text {
    const url = post
      ? channels.get(channelOf(from))?.linkTo?.({ chat: from, thread: thread || undefined }, post)
      : undefined;
    const source = [chats.length > 1 && chats.find(({ id }) => id === from)?.title, stamp(time, timeZone).slice(5)]
      .filter(Boolean)
      .join(" ");
    const lead =
      kind === "waiting" && who && on ? md`${who} → ${on}: ` : who && kind !== "decision" ? md`${who}: ` : "";
    return md`${lead}${text} (${url ? link(source, url) : source})`;
  }
  const mine = points.filter((point) => mineFirst && concerns(person, point));
  const section = (title: string, some: Point[]): Text | false =>
    some.length > 0 && lines(md`**${title}**`, bullets(some.map(line)));
  return paragraphs(
    say.title(stamp(since, timeZone), elsewhere ? clip(chats.map(({ title }) => title).join(", "), 200) : undefined),
    section(say.yours, mine),
    ...(["decision", "question", "step", "waiting"] as const).map((kind) =>
      section(
        say.kinds[kind],
        points.filter((point) => point.kind === kind && !mine.includes(point)),
      ),
    ),
    points.length === 0 && say.nothingOfNote(all),
    unread > 0 && say.unread(unread, all),
  );
}
