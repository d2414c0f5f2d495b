import { isUtf8 } from "node:buffer";
import type { MessageEnvelopeObject, MessageStructureObject } from "imapflow";
import PostalMime, { type Attachment, type Email } from "postal-mime";
import { MIB } from "../../core/bytes.ts";
import { pdfText } from "../../core/pdf.ts";
import { clip, fold } from "../../core/text.ts";

export const LARGEST_MAIL = 25 * MIB;
const LONGEST = { line: 500, body: 40_000, attachment: 20_000 };
/** The parser keeps an object for each. Base64 of the largest mail has a third as many. */
const MOST_LINES = 1_000_000;
const MOST_ATTACHMENTS = 10;
/** A plain part this short may only say that the mail is in HTML. */
const STUB = 300;
/** It stands in prompts where a person's name would, so the spaces and quotes that the standard allows are not taken. */
const PLAIN_ADDRESS = /^[\p{L}\p{N}._%+'=&#/-]{1,64}@[\p{L}\p{N}.-]{1,190}$/u;

/** The one address that a mail is from. An unquoted comma in a name makes an entry without a real one. */
export function senderOf(envelope?: MessageEnvelopeObject): string | undefined {
  const addresses = (envelope?.from ?? []).map(({ address = "" }) => fold(address));
  const [only, ...others] = addresses.filter((address) => PLAIN_ADDRESS.test(address));
  return others.length === 0 ? only : undefined;
}

/** A mail as text: its subject, its body, and what its attachments say. One that cannot be parsed says so. */
export async function letterOf(
  source: Uint8Array,
  envelope?: MessageEnvelopeObject,
  structure?: MessageStructureObject,
): Promise<string> {
  if (hasTooManyLines(source)) return unreadLetter(envelope, `it has more than ${MOST_LINES} lines`);
  const mail = await PostalMime.parse(source).catch(() => undefined);
  if (!mail) return unreadLetter(envelope, "it is malformed");
  // Logos belong to the markup.
  const files = mail.attachments.filter(({ related, mimeType }) => !(related && mimeType.startsWith("image/")));
  const parts = [await wordsOf(mail)];
  for (const file of files.slice(0, MOST_ATTACHMENTS)) {
    const text = clip((await textIn(file, charsetOf(file, structure)).catch(() => "")).trim(), LONGEST.attachment);
    parts.push(
      `[Attachment: ${clip(file.filename ?? file.mimeType, LONGEST.line)}${text ? `]\n${text}` : ", not read]"}`,
    );
  }
  if (files.length > MOST_ATTACHMENTS) parts.push(`[${files.length - MOST_ATTACHMENTS} more attachments, not read]`);
  return parts.join("\n\n").replaceAll("\r\n", "\n");
}

function hasTooManyLines(source: Uint8Array): boolean {
  let lines = 0;
  for (let at = source.indexOf(0x0a); at >= 0 && lines <= MOST_LINES; at = source.indexOf(0x0a, at + 1)) lines++;
  return lines > MOST_LINES;
}

export const unreadLetter = (envelope: MessageEnvelopeObject | undefined, why: string): string =>
  headed(envelope?.subject, `[This mail was not read, because ${why}.]`);

const headed = (subject: string | undefined, body: string): string =>
  `Subject: ${clip(subject ?? "", LONGEST.line)}\n\n${body}`.trim();

async function wordsOf({ subject, text = "", html }: Email): Promise<string> {
  const plain = text.trim();
  const marked = html && plain.length < STUB ? await fromHtml(html) : "";
  return headed(subject, clip(marked.length > plain.length ? marked : plain, LONGEST.body));
}

async function fromHtml(html: string): Promise<string> {
  const { briefly, textWithLinks } = await import("../../core/html.ts");
  return briefly(() => textWithLinks(html).trim()) ?? "[Its markup is too complex to read.]";
}

/** The parser drops an attachment's character set, and the server's account of the mail has it. */
function charsetOf(file: Attachment, part?: MessageStructureObject): string | undefined {
  const name = part?.dispositionParameters?.filename ?? part?.parameters?.name;
  return name === file.filename
    ? part?.parameters?.charset
    : part?.childNodes?.map((child) => charsetOf(file, child)).find(Boolean);
}

async function textIn({ content, mimeType, filename }: Attachment, charset?: string): Promise<string> {
  const bytes = new Uint8Array(content as ArrayBuffer);
  if (mimeType === "message/rfc822") return hasTooManyLines(bytes) ? "" : wordsOf(await PostalMime.parse(bytes));
  if (mimeType === "application/pdf" || /\.pdf$/i.test(filename ?? "")) return pdfText(bytes, LONGEST.attachment);
  if (!/^text\/|[/+](json|xml)$/.test(mimeType) && !/\.(txt|md|csv|log|json)$/i.test(filename ?? "")) return "";
  // Mail programs call UTF-8 files ASCII. Unless it streams, Node 20 reads windows-1252 as Latin-1.
  const text = new TextDecoder(isUtf8(bytes) ? "utf-8" : charset, { fatal: true }).decode(bytes, { stream: true });
  return mimeType === "text/html" ? fromHtml(text) : text;
}
