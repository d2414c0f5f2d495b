import type { MessageEnvelopeObject } from "imapflow";
import PostalMime, { type Attachment } from "postal-mime";
import { pdfText } from "../../core/pdf.ts";
import { clip } from "../../core/text.ts";

export const LARGEST_MAIL = 25 * 1024 * 1024;
const LONGEST = { body: 40_000, attachment: 20_000 };
const MOST_ATTACHMENTS = 10;

/** A mail as text: its subject, its body, and what its attachments say. One that cannot be parsed says so. */
export async function letterOf(source: Buffer, envelope?: MessageEnvelopeObject): Promise<string> {
  const mail = await PostalMime.parse(source).catch(() => undefined);
  if (!mail) return unreadLetter(envelope, "it is malformed");
  const body = mail.text?.trim() || (await fromHtml(mail.html ?? ""));
  // Logos and the like belong to the markup.
  const files = mail.attachments.filter(({ related }) => !related);
  const parts = [`Subject: ${mail.subject ?? ""}`, clip(body, LONGEST.body)];
  for (const file of files.slice(0, MOST_ATTACHMENTS)) {
    const text = clip((await textIn(file).catch(() => "")).trim(), LONGEST.attachment);
    parts.push(`[Attachment: ${file.filename ?? file.mimeType}${text ? `]\n${text}` : ", not read]"}`);
  }
  if (files.length > MOST_ATTACHMENTS) parts.push(`[${files.length - MOST_ATTACHMENTS} more attachments, not read]`);
  return parts.filter(Boolean).join("\n\n").replaceAll("\r\n", "\n");
}

export const unreadLetter = (envelope: MessageEnvelopeObject | undefined, why: string): string =>
  `Subject: ${envelope?.subject ?? ""}\n\n[This mail was not read, because ${why}.]`;

async function fromHtml(html: string): Promise<string> {
  const { briefly, textWithLinks } = await import("../../core/html.ts");
  return briefly(() => textWithLinks(html).trim()) ?? "[Its markup is too complex to read.]";
}

async function textIn({ content, mimeType, filename }: Attachment): Promise<string> {
  const bytes = new Uint8Array(content as ArrayBuffer);
  if (mimeType === "application/pdf" || /\.pdf$/i.test(filename ?? "")) return pdfText(bytes, LONGEST.attachment);
  if (!/^text\/|[/+](json|xml)$/.test(mimeType) && !/\.(txt|md|csv|log|json)$/i.test(filename ?? "")) return "";
  const text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  return mimeType === "text/html" ? fromHtml(text) : text;
}
