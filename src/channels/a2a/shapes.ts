import { type Message, type Part, Task as WireTask } from "@a2a-js/sdk";
import { ContentTypeNotSupportedError, RequestMalformedError } from "@a2a-js/sdk/errors";
import type { TextFile } from "../../core/reply.ts";
import type { Task } from "../../core/task.ts";
import { fold } from "../../core/text.ts";
import { SKILLS } from "./card.ts";

const STATES: Record<Task["state"], string> = {
  queued: "SUBMITTED",
  working: "WORKING",
  asking: "INPUT_REQUIRED",
  held: "AUTH_REQUIRED",
  done: "COMPLETED",
  failed: "FAILED",
  declined: "REJECTED",
  cancelled: "CANCELED",
};

export function wireTask({ id, thread: contextId, state, time, status, results }: Task): WireTask {
  const parts = [{ text: status, mediaType: "text/markdown" }];
  const message = { messageId: `${id} ${time} ${state}`, taskId: id, contextId, role: "ROLE_AGENT", parts };
  return WireTask.fromJSON({
    id,
    contextId,
    status: {
      state: `TASK_STATE_${STATES[state]}`,
      timestamp: new Date(time).toISOString(),
      message: status ? message : undefined,
    },
    artifacts: results.map((file, index) => ({ artifactId: String(index), name: file.name, parts: [partOf(file)] })),
  });
}

const partOf = ({ name: filename, text, encoding }: TextFile): object =>
  encoding
    ? { filename, raw: text, mediaType: "application/octet-stream" }
    : { filename, text, mediaType: filename.endsWith(".md") ? "text/markdown" : "text/plain" };

export function wordsOf({ parts }: Message): string {
  const text = parts.map(wordsIn).join("\n\n").trim();
  if (!text) throw new RequestMalformedError("The message has no text.");
  return text;
}

function wordsIn({ content, mediaType }: Part): string {
  if (content?.$case === "text") return content.value;
  if (content?.$case === "data") return JSON.stringify(content.value);
  if (content?.$case === "raw" && /^text\/|json/i.test(mediaType)) return content.value.toString();
  throw new ContentTypeNotSupportedError("Only text and JSON are taken, in the message itself.");
}

/** The skill that a new task is for: the one in its metadata, or the one that its first word names. */
export function skillOf(text: string, named: unknown): { skill: string; text: string } {
  const ids: string[] = SKILLS.map(({ id }) => id);
  if (named !== undefined) {
    const skill = fold(String(named)).trim();
    if (!ids.includes(skill)) throw new RequestMalformedError(`The skills are ${ids.join(" and ")}.`);
    return { skill, text };
  }
  const [opening = "", word = ""] = /^\/?(\w+)(?:[\s:：,，]+|$)/.exec(text) ?? [];
  return ids.includes(fold(word))
    ? { skill: fold(word), text: text.slice(opening.length) }
    : { skill: SKILLS[0].id, text };
}
