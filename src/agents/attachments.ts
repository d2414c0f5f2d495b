import { MIB } from "../core/bytes.ts";
import { Failure, messageOf } from "../core/errors.ts";
import type { Attachment } from "../core/event.ts";
import { channelOf } from "../core/ids.ts";
import { pdfText } from "../core/pdf.ts";
import type { Text } from "../core/reply.ts";
import { clipTokens } from "../core/text.ts";
import type { Words } from "../core/words/index.ts";
import type { Step } from "../runs/port.ts";
import type { Services } from "./services.ts";

export const MOST_ATTACHMENTS = 10;
const MEGABYTES = { image: 10, voice: 20, pdf: 20, text: 5 };

const IMAGE_TYPES = /^image\/(jpeg|png|gif|webp)$/;
const TEXT_TYPES = /^text\/|[/+](json|xml|yaml|x-yaml|javascript|typescript|x-sh|sql|toml|csv)$/;
const TEXT_NAMES =
  /(\.(txt|md|markdown|rst|csv|tsv|log|json|jsonl|ya?ml|toml|ini|cfg|conf|xml|html?|css|sql|diff|patch|[cm]?[jt]sx?|vue|py|rb|go|rs|java|kt|swift|scala|c|h|cc|cpp|hpp|cs|php|pl|lua|r|sh|bash|zsh|ps1|bat|tf|proto|tex)|^(dockerfile|makefile|readme|license))$/i;

export type Reading =
  /** An image is fetched when it is shown to the model, so that its bytes stay out of the journal. */
  | { as: "image"; attachment: Attachment }
  | { as: "speech"; text: string }
  | { as: "document"; name: string; text: string; remark?: Text }
  | { as: "unread"; remark: Text };

function formatOf({ kind, name, mime = "" }: Attachment): keyof typeof MEGABYTES | undefined {
  if (kind === "voice") return kind;
  if (kind === "image" && IMAGE_TYPES.test(mime || "image/jpeg")) return kind;
  if (mime === "application/pdf" || /\.pdf$/i.test(name)) return "pdf";
  return TEXT_TYPES.test(mime) || TEXT_NAMES.test(name) ? "text" : undefined;
}

export function download({ channels }: Services, step: Step, attachment: Attachment): Promise<Uint8Array> {
  const channel = channels.get(channelOf(step.origin.chat));
  if (!channel) return Promise.reject(new Error("Its channel is not running."));
  return channel.download(attachment, MEGABYTES[formatOf(attachment) ?? "text"] * MIB, step.signal);
}

/** Turns an attachment into what a model can take, in at most `tokens`. What cannot be read is refused before downloading. */
export async function readAttachment(
  services: Services,
  step: Step,
  attachment: Attachment,
  tokens: number,
  words: Words,
): Promise<Reading> {
  const { name, mime = "audio/ogg", bytes = 0 } = attachment;
  const { unread } = words.turn;
  const refused = (remark: Text): Reading => ({ as: "unread", remark });
  const format = formatOf(attachment);
  if (!format) return refused(unread.format(name));
  if (bytes > MEGABYTES[format] * MIB) return refused(unread.tooBig(name, MEGABYTES[format]));
  if ((format === "image" || format === "voice") && !services.model.takes(format)) {
    return refused(words.trouble({ kind: "unsupported", input: format }));
  }
  if (format === "image") return { as: "image", attachment };

  const data = await download(services, step, attachment).catch((error) =>
    step.log.warn({ error: messageOf(error) }, "A download failed"),
  );
  if (!data) return refused(unread.download(name));
  let text: string;
  try {
    if (format === "voice") text = await services.model.transcribe(step, { name, mime, bytes: data });
    else
      text =
        format === "pdf" ? await pdfText(data, tokens * 4) : new TextDecoder("utf-8", { fatal: true }).decode(data);
  } catch (error) {
    if (!(error instanceof Failure)) return refused(unread.format(name));
    if (error.trouble.kind !== "unsupported") throw error;
    return refused(words.trouble(error.trouble));
  }
  const whole = text.replaceAll("\r\n", "\n").trim();
  const kept = clipTokens(whole, tokens);
  if (!kept) return refused(unread.noText(name));
  return format === "voice"
    ? { as: "speech", text: kept }
    : { as: "document", name, text: kept, remark: kept === whole ? undefined : unread.partly(name) };
}
