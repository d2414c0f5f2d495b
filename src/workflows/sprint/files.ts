import { hash } from "node:crypto";
import { basename } from "node:path";
import { buffer } from "node:stream/consumers";
import { MOST_ATTACHMENTS } from "../../agents/attachments.ts";
import type { Services } from "../../agents/services.ts";
import { MIB } from "../../core/bytes.ts";
import { messageOf } from "../../core/errors.ts";
import type { Attachment } from "../../core/event.ts";
import { channelOf } from "../../core/ids.ts";
import { outside } from "../../core/outside.ts";
import { pdfText } from "../../core/pdf.ts";
import type { Redact } from "../../core/redact.ts";
import type { Text, TextFile } from "../../core/reply.ts";
import { clipTokens, estimateTokens } from "../../core/text.ts";
import type { Words } from "../../core/words/index.ts";
import type { Step } from "../../runs/port.ts";
import { isText } from "../../tools/workspace/files.ts";
import { WORKSPACE_LIMITS } from "../../tools/workspace/limits.ts";
import type { Workspace } from "../../tools/workspace/workspace.ts";
import { isOverview } from "../overview.ts";

export const TASK_LIST = "TASKS.md";
const MEGABYTES = { file: 20, unpacked: 64 };
const MOST_UNPACKED = 2000;
const MOST_SENT_SINGLY = 5;
/** What tools and package managers leave behind is nobody's work. */
const SCRATCH =
  /^(TASKS\.md|results\/[\w-]{6}\.txt|pages\/[\da-f]{8}\.txt)$|(^|\/)(node_modules|\.git|__MACOSX|__pycache__)\/|(^|\/)\.DS_Store$/;

export interface WorkFile {
  path: string;
  /** Empty for one that is too large to read. */
  bytes: Buffer;
}

const digest = (bytes: Uint8Array): string => hash("sha256", bytes, "base64url").slice(0, 16);

/** Puts attachments into the workspace, a zip as its files. Returns their digests, and a remark on each that failed. */
export async function takeIn(
  { channels }: Services,
  step: Step,
  workspace: Workspace,
  attachments: Attachment[],
  words: Words,
): Promise<{ given: Record<string, string>; remarks: Text[] }> {
  const given: Record<string, string> = {};
  const remarks = attachments.length > MOST_ATTACHMENTS ? [words.turn.unread.tooMany(MOST_ATTACHMENTS)] : [];
  for (const [index, attachment] of attachments.slice(0, MOST_ATTACHMENTS).entries()) {
    const { name, bytes = 0 } = attachment;
    try {
      if (bytes > MEGABYTES.file * MIB) throw new Error(`it is over ${MEGABYTES.file} MB`);
      const data = await channels
        .get(channelOf(step.origin.chat))
        ?.download(attachment, MEGABYTES.file * MIB, step.signal);
      if (!data) throw new Error("its channel is not running");
      const own = basename(name) in given ? `${index + 1}-${basename(name)}` : basename(name);
      for (const [path, content] of await filesIn(own, data)) {
        await workspace.write(path, content);
        given[path] = digest(content);
      }
    } catch (error) {
      remarks.push(words.sprint.notTakenIn(name, messageOf(error)));
    }
  }
  return { given, remarks };
}

async function filesIn(name: string, data: Uint8Array): Promise<[string, Uint8Array][]> {
  // Specialists read only text.
  if (/\.pdf$/i.test(name))
    return [
      [name, data],
      [`${name}.txt`, Buffer.from(await pdfText(data, MIB))],
    ];
  if (!/\.zip$/i.test(name)) return [[name, data]];

  const entries = await unzipped(data);
  // People zip a project's folder, and its tests run from inside that.
  const top = /^[^/.][^/]*\//.exec(entries[0]?.[0] ?? "")?.[0] ?? "";
  return top && entries.every(([path]) => path.startsWith(top))
    ? entries.map(([path, content]) => [path.slice(top.length), content])
    : entries;
}

/** yauzl stops at an entry that holds more than it declares, and lets other chats go on while it works. */
async function unzipped(data: Uint8Array): Promise<[string, Uint8Array][]> {
  const { fromBufferPromise } = await import("yauzl");
  const zip = await fromBufferPromise(Buffer.from(data), { decodeStrings: false });
  const files: [string, Uint8Array][] = [];
  let bytes = 0;
  for await (const entry of zip.eachEntry()) {
    const path = entry.fileNameRaw.toString().replaceAll("\\", "/");
    if (path.endsWith("/") || SCRATCH.test(path)) continue;
    bytes += entry.uncompressedSize;
    if (files.length >= MOST_UNPACKED || bytes > MEGABYTES.unpacked * MIB)
      throw new Error(`it unpacks to over ${MOST_UNPACKED} files or ${MEGABYTES.unpacked} MB`);
    files.push([path, await buffer(await zip.openReadStreamPromise(entry))]);
  }
  return files;
}

export async function allFiles(workspace: Workspace): Promise<WorkFile[]> {
  const files = [];
  for (const { path, bytes } of await workspace.list()) {
    if (!SCRATCH.test(path))
      files.push({ path, bytes: bytes > WORKSPACE_LIMITS.readBytes ? Buffer.alloc(0) : await workspace.bytes(path) });
  }
  return files.filter(({ path, bytes }) => !isOverview(path, bytes));
}

export const digestsOf = async (workspace: Workspace): Promise<Record<string, string>> =>
  Object.fromEntries((await allFiles(workspace)).map(({ path, bytes }) => [path, digest(bytes)]));

/** The artifact: every file that is new, or no longer as the asker sent it. */
export const madeIn = async (workspace: Workspace, given: Record<string, string>): Promise<WorkFile[]> =>
  (await allFiles(workspace)).filter(({ path, bytes }) => bytes.length > 0 && given[path] !== digest(bytes));

/** Files for a prompt, sharing `tokens`. Short ones go in whole, and leave their share to the rest. */
export function shown(files: WorkFile[], tokens: number): { text: string; partly: boolean } {
  let left = tokens;
  let partly = false;
  const parts = files
    .toSorted((one, other) => one.bytes.length - other.bytes.length)
    .map(({ path, bytes }, index) => {
      const whole = isText(bytes) ? bytes.toString() : `(${bytes.length} bytes, not text)`;
      const text = clipTokens(whole, left / (files.length - index));
      left -= estimateTokens(text + path) + 10;
      partly ||= text !== whole;
      return outside(`file ${path}`, text);
    });
  return { text: clipTokens(parts.join("\n"), tokens * 1.2), partly };
}

/** A few text files go as they are. Folders, and anything more, go as one zip. */
export async function packed(files: WorkFile[], redact: Redact): Promise<TextFile[]> {
  if (files.length <= MOST_SENT_SINGLY && files.every(({ path, bytes }) => !path.includes("/") && isText(bytes))) {
    return files.map(({ path, bytes }) => ({ name: path, text: bytes.toString() }));
  }
  const { zipSync } = await import("fflate");
  const entries = files.map(({ path, bytes }) => [path, isText(bytes) ? Buffer.from(redact(bytes.toString())) : bytes]);
  return [
    {
      name: "sprint.zip",
      text: Buffer.from(zipSync(Object.fromEntries(entries))).toString("base64"),
      encoding: "base64",
    },
  ];
}
