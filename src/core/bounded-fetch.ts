import { MIB } from "./bytes.ts";

const LARGEST_ANSWER = 10 * MIB;
const BLANK_LINES = ["\n\n", "\r\n\r\n"];

export class AnswerTooLarge extends Error {}

/**
 * For an SDK that would hold all that a server sends. The body fails once it is too large. An event stream may go on
 * for ever, so there the limit is on each event.
 */
export async function boundedFetch(url: string | URL | Request, init?: RequestInit): Promise<Response> {
  const response = await fetch(url, init);
  if (!response.body) return response;
  const isStream = response.headers.get("content-type")?.includes("text/event-stream");
  let held = 0;
  const counting = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, onward) {
      const bytes = Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length);
      held = isStream && BLANK_LINES.some((blank) => bytes.includes(blank)) ? 0 : held + chunk.length;
      if (held > LARGEST_ANSWER) throw new AnswerTooLarge(`the answer is larger than ${LARGEST_ANSWER / MIB} MB`);
      onward.enqueue(chunk);
    },
  });
  return new Response(response.body.pipeThrough(counting), response);
}
