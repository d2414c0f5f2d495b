import { stat } from "node:fs/promises";
import { codeOf, messageOf, SetupError } from "../../core/errors.ts";
import { type File, type Files, fileAt, filesInFolder, filesInZip, headOf } from "./files.ts";
import { jsonLines } from "./json-lines.ts";
import type { Export } from "./reading.ts";
import { isChatList, slackExport } from "./slack/export.ts";
import { telegramExport } from "./telegram/export.ts";

const FORMATS =
  "Give a Slack export (the whole zip or folder), a Telegram Desktop export made as JSON and not HTML, or JSON Lines. Text must be UTF-8.";
/** Inside a string these quotes would be escaped, so nothing that was said can match. */
const TELEGRAM = /^\{.*"(?:messages"\s*:\s*\[|(?:chats|left_chats|contacts|personal_information)"\s*:\s*\{)/s;
const RECORD = /^[ \t]*\{.*"chat"\s*:.*\}\s*$/m;

/** Tells the format by what is there, whatever the file is called. */
export async function openExport(path: string): Promise<Export & Pick<Files, "close">> {
  let files: Files | undefined;
  try {
    if ((await stat(path)).isDirectory()) files = await filesInFolder(path);
    else {
      const file = await fileAt(path);
      const head = (await headOf(file)).toString();
      if (!head.startsWith("PK")) return { ...formatOfFile(file, head), close() {} };
      files = await filesInZip(path);
    }
    return { ...formatAmong(files.all, path), close: files.close };
  } catch (error) {
    files?.close();
    if (error instanceof SetupError) throw error;
    if (codeOf(error) === "ENOENT") throw new SetupError(`${path} does not exist. Check the path.`);
    throw new SetupError(
      `${path} cannot be read (${messageOf(error)}). Check that it is complete, and that this user may read it.`,
    );
  }
}

function formatOfFile(file: File, head: string): Export {
  const start = head.trimStart();
  if (!start) throw new SetupError(`${file.name} is empty. Export it again.`);
  if (start.startsWith("[")) {
    throw new SetupError(
      `${file.name} is one JSON list. If it is part of a Slack export, give the whole zip or folder. Otherwise write one record on each line, as jq -c '.[]' does.`,
    );
  }
  if (TELEGRAM.test(start) && !RECORD.test(start.split("\n", 1)[0] ?? "")) return telegramExport([file]);
  if (RECORD.test(start) || /^\{[ \t]*"/.test(start)) return jsonLines([file]);
  throw new SetupError(`${file.name} does not begin as any known format does. ${FORMATS}`);
}

function formatAmong(files: File[], path: string): Export {
  const named = (name: RegExp): File[] => files.filter((file) => name.test(file.name));
  if (files.some(isChatList)) return slackExport(files);
  const results = named(/(^|\/)result\.json$/);
  if (results.length > 0) return telegramExport(results);
  // What `samovar export` writes has facts and notes beside the messages.
  const lines = [named(/(^|\/)messages\.jsonl$/), named(/\.(jsonl|ndjson)$/i)].find((found) => found.length > 0);
  if (lines) return jsonLines(lines);
  throw new SetupError(`${path} holds no channels.json, result.json or .jsonl file. ${FORMATS}`);
}
