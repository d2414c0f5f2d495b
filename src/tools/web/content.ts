import { isUtf8 } from "node:buffer";
import { pdfText } from "../../core/pdf.ts";
import { ToolError } from "../tool.ts";

export interface Download {
  url: string;
  /** The Content-Type header. */
  type: string;
  bytes: Buffer;
}

type Format = "html" | "text" | "pdf";

const UNREADABLE = "That is not HTML, text, JSON or PDF, so it cannot be read.";

/** Undefined where only the bytes can tell. Throws for what is certainly no document, to spare the download. */
export function formatOf(type: string): Format | undefined {
  const essence = type.split(";")[0]?.trim().toLowerCase() ?? "";
  if (essence === "text/html" || essence === "application/xhtml+xml") return "html";
  if (essence === "application/pdf") return "pdf";
  if (/^text\/|[/+](json|xml|yaml|javascript)$/.test(essence)) return "text";
  if (/^(image|audio|video|font)\//.test(essence)) throw new ToolError(UNREADABLE);
  return undefined;
}

function guessFormat(bytes: Buffer): Format {
  const start = bytes.toString("latin1", 0, 1024);
  if (start.startsWith("%PDF-")) return "pdf";
  if (/<(!doctype html|html)[\s>]/i.test(start)) return "html";
  if (bytes.includes(0) || !isUtf8(bytes)) throw new ToolError(UNREADABLE);
  return "text";
}

export async function readContent({ type, bytes }: Download, enough: number): Promise<{ title: string; text: string }> {
  const format = formatOf(type) ?? guessFormat(bytes);
  if (format === "pdf") {
    const text = await pdfText(bytes, enough).catch(() => {
      throw new ToolError("The PDF is damaged or needs a password.");
    });
    return { title: "", text };
  }
  const text = await decode(bytes, type, format);
  return format === "html" ? (await import("./html.ts")).readHtml(text) : { title: "", text };
}

async function decode(bytes: Buffer, type: string, format: Format): Promise<string> {
  const { default: sniff } = await import("html-encoding-sniffer");
  // Only HTML names its own charset. Other text gets no further than its byte order mark.
  const encoding = sniff(format === "html" ? bytes : bytes.subarray(0, 3), {
    transportLayerEncodingLabel: /charset\s*=\s*["']?([\w.:-]+)/i.exec(type)?.[1],
    defaultEncoding: isUtf8(bytes) ? "utf-8" : "windows-1252",
  });
  try {
    // Unless it streams, Node 20 reads windows-1252 as Latin-1, and loses curly quotes and the euro sign.
    return new TextDecoder(encoding).decode(bytes, { stream: true });
  } catch {
    throw new ToolError(`The page's charset, ${encoding}, is not supported.`);
  }
}
