import { SingleBar } from "cli-progress";
import { systemClock as clock } from "../core/clock.ts";
import { TERMINAL } from "../core/ids.ts";
import { redactor } from "../core/redact.ts";
import type { DateHabits } from "../memory/import/dates.ts";
import { openExport } from "../memory/import/formats.ts";
import { type Imported, importEntries } from "../memory/import/import.ts";
import type { BadRecord } from "../memory/import/past.ts";
import { knownChats } from "../memory/import/rows.ts";
import { botRunsIn } from "../store/lock.ts";
import { counted } from "./counted.ts";
import { openBeside } from "./folder.ts";
import { offerDistilling } from "./offer.ts";
import type { Settings } from "./settings.ts";

/** A file that is wrong throughout would bury the summary. */
const MOST_REPORTED = 100;
const MOST_NAMED = 3;

/** `samovar import`. It takes no lock, so it runs beside the bot. */
export async function importPath(
  settings: Settings,
  path: string,
  options: { dates?: DateHabits["dateOrder"] },
): Promise<void> {
  const found = await openExport(path);
  const store = await openBeside(settings, { bulk: true });
  const redact = redactor(settings.secrets);
  const remarks = new Set<string>();
  const bar = new SingleBar({
    format: `${found.format} {bar} {percentage}%, {eta_formatted} left`,
    clearOnComplete: true,
    linewrap: true,
  });
  let read = 0;
  let shown = 0;
  let reported = 0;

  const entries = found.read({
    timeZone: settings.defaults.timeZone,
    dateOrder: options.dates,
    self: settings.telegram ? [`telegram:${Number.parseInt(settings.telegram.token, 10)}`] : [],
    remark: (sentence) => remarks.add(sentence),
    advance(bytes) {
      read += bytes;
      if (read - shown < found.bytes / 500) return;
      shown = read;
      bar.update(Math.min(read, found.bytes));
    },
  });
  function report({ at, problem }: BadRecord): void {
    if (++reported <= MOST_REPORTED) console.error(redact(`${bar.isActive ? "\r\x1b[K" : ""}${at}: ${problem}.`));
  }

  bar.start(found.bytes, 0);
  try {
    const imported = await importEntries(store.db, entries, {
      clock,
      redact,
      report,
      reader: TERMINAL,
      isShared: () => !settings.databaseUrl && botRunsIn(settings.home),
    }).finally(() => bar.stop());
    for (const line of [...summaryOf(found.format, imported), ...remarks]) console.log(line);
    const stored = await knownChats(store.db, imported.chats);
    const closed = [...stored.values()].filter(({ status }) => status === "imported");
    if (closed.length > 0) console.log(whoReads(closed.map(({ id }) => id)));
    const offer = await offerDistilling(store.db, imported.chats, settings);
    if (offer) console.log(offer);
    if (imported.bad > 0 && imported.read === 0) process.exitCode = 1;
  } finally {
    found.close();
    await store.close();
  }
}

function summaryOf(format: string, { added, chats, known, forgotten, expired, blocked, bad }: Imported): string[] {
  const left = (count: number, why: string): string[] =>
    count > 0 ? [`Left out ${counted(count, "message")} ${why}.`] : [];
  const listed = bad > MOST_REPORTED ? `The first ${MOST_REPORTED} are listed` : "See";
  return [
    added > 0
      ? `${format}: added ${counted(added, "message")} in ${counted(chats.length, "chat")}.`
      : `${format}: added nothing.`,
    ...left(known, "already stored or seen live"),
    ...left(forgotten, "that someone asked to have forgotten"),
    ...left(expired, "older than the chat keeps its talk"),
    ...left(blocked, "from blocked people or chats"),
    ...(bad > 0
      ? [
          `Could not read ${counted(bad, "record")}. ${listed} above. Once corrected, import again: nothing is added twice.`,
        ]
      : []),
  ];
}

function whoReads(ids: string[]): string {
  const named = `${ids.slice(0, MOST_NAMED).join(", ")}${ids.length > MOST_NAMED ? ` and ${ids.length - MOST_NAMED} more` : ""}`;
  return `I am not in ${named}. Try samovar search or samovar chat here. Others read such a group once I am enabled in it, or after an owner's /admin reader NAME to CHAT.`;
}
