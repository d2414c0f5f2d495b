import { MOST_ATTACHMENTS, readAttachment } from "../agents/attachments.ts";
import type { Services } from "../agents/services.ts";
import { MIB } from "../core/bytes.ts";
import { MINUTE, SECOND } from "../core/clock.ts";
import type { Attachment, Message } from "../core/event.ts";
import { outside } from "../core/outside.ts";
import type { Text } from "../core/reply.ts";
import { noteExtract } from "../memory/history.ts";
import { albumOf } from "../memory/talk.ts";
import { audienceOf } from "../people/audience.ts";
import type { Run } from "../runs/port.ts";
import { idAt } from "../store/id.ts";

/** An album's items arrive one by one, with nothing to mark the last. */
const ALBUM_SETTLES_IN = SECOND;
/** Images go to the model in one request, which is held whole, several times over. */
const MOST_IMAGE_BYTES = 30 * MIB;
const MOST_FILE_TOKENS = 12_000;

/** A message together with everything that came with it. */
export interface Gathered {
  /** Its words, typed or spoken. */
  text: string;
  /** Framed as outside content. */
  files: string[];
  images: Attachment[];
  /** Files that were left unread, for a skill that takes them as they are. */
  kept: Attachment[];
  /** A line for each thing that could not be read, or not in full. */
  remarks: Text[];
}

/** Takes no step for a message that is only text. */
export async function gather(services: Services, run: Run, message: Message, keepsFiles = false): Promise<Gathered> {
  const { db, clock, model, voices } = services;
  const parts = message.album
    ? await run.step("collect the album", (step) => album(message.album ?? "", step.signal))
    : [message];
  const gathered: Gathered = {
    text: parts.flatMap((part) => part.text || []).join("\n"),
    files: [],
    images: [],
    kept: [],
    remarks: [],
  };
  const own = parts.flatMap((part) => part.attachments ?? []);
  const all = [...own, ...(message.quote?.attachments ?? [])];
  gathered.kept = keepsFiles ? all.filter(({ kind }) => kind !== "voice") : [];
  const attachments = all.filter((attachment) => !gathered.kept.includes(attachment));
  if (attachments.length === 0) return gathered;

  const { words } = await voices.scene(db, run.origin);
  const wanted = withinLimits(attachments);
  const tokens = Math.min(MOST_FILE_TOKENS, model.contextTokens("default") / 3) / wanted.length;
  const readings = await run.parallel("read", wanted, (attachment, step) =>
    readAttachment(services, step, attachment, tokens, words),
  );
  const extracts: string[] = [];
  for (const [index, settled] of readings.entries()) {
    if (settled.status === "rejected") throw settled.reason;
    const reading = settled.value;
    if ("remark" in reading && reading.remark) gathered.remarks.push(reading.remark);
    if (reading.as === "image") gathered.images.push(reading.attachment);
    if (!("text" in reading)) continue;
    extracts.push(reading.text);
    // The asker's own voice is their question. Anyone else's is outside content, like a file.
    if (reading.as === "speech" && own.some((attachment) => attachment === wanted[index]))
      gathered.text = `${gathered.text}\n${reading.text}`.trim();
    else gathered.files.push(outside(reading.as === "speech" ? "voice note" : `file ${reading.name}`, reading.text));
  }
  if (attachments.length > wanted.length) gathered.remarks.push(words.turn.unread.tooMany(wanted.length));
  if (extracts.length > 0)
    await run.step("keep what was read", () => noteExtract(db, run.origin.event, extracts.join("\n\n")));
  return { ...gathered, remarks: [...new Map(gathered.remarks.map((remark) => [remark.markdown, remark])).values()] };

  async function album(id: string, signal: AbortSignal): Promise<Pick<Message, "text" | "attachments">[]> {
    await clock.sleep(ALBUM_SETTLES_IN, signal);
    const { chat } = await voices.scene(db, run.origin);
    const items = await albumOf(db, await audienceOf(services, chat), chat.id, id, idAt(message.time - MINUTE));
    return items.length > 0
      ? items.map(({ text, attachments }) => ({ text, attachments: attachments ?? [] }))
      : [message];
  }
}

/** As many of the first as one turn takes. The very first is always among them, if only to be refused by name. */
function withinLimits(attachments: Attachment[]): Attachment[] {
  let imageBytes = 0;
  return attachments.slice(0, MOST_ATTACHMENTS).filter(({ kind, bytes = 0 }, index) => {
    if (kind === "image") imageBytes += bytes;
    return index === 0 || imageBytes <= MOST_IMAGE_BYTES;
  });
}
