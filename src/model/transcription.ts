import type { Transcription } from "openai/resources/audio/transcriptions";
import { Failure } from "../core/errors.ts";
import { estimateTokens } from "../core/text.ts";
import type { Attempt } from "./attempts.ts";
import type { Endpoint } from "./endpoint.ts";
import { Fault, faultOf } from "./fault.ts";
import type { Model } from "./port.ts";
import { estimate, NO_USAGE, type Usage } from "./usage.ts";

/** A voice note takes about 4 KB a second, which is some ten tokens of audio and at most five of text. */
const BYTES_PER_INPUT_TOKEN = 400;
const BYTES_PER_OUTPUT_TOKEN = 800;
const NO_SUCH_ENDPOINT = [404, 405, 501];
const NOT_THIS_FILE = [400, 413, 415, 422];

type Audio = Parameters<Model["transcribe"]>[1];

export function transcription({ sdk, model, quirks }: Endpoint, { name, mime, bytes }: Audio): Attempt<string> {
  const inputTokens = Math.ceil(bytes.length / BYTES_PER_INPUT_TOKEN);
  let spent = NO_USAGE;

  function refusal(fault: Fault): Error {
    const status = fault.status ?? 0;
    if (NO_SUCH_ENDPOINT.includes(status)) quirks.transcription = false;
    else if (!NOT_THIS_FILE.includes(status)) return fault;
    return new Failure({ kind: "unsupported", input: "voice" });
  }

  return {
    input: { name, mime, bytes: bytes.length },
    worstCase: estimate(inputTokens, Math.ceil(bytes.length / BYTES_PER_OUTPUT_TOKEN)),
    async send(signal) {
      // OpenAI goes by the file's name, and Telegram's name for Ogg audio is not in every list of formats.
      const file = new File([bytes.slice()], name.replace(/\.(oga|opus)$/i, ".ogg"), { type: mime });
      const answer = await sdk.audio.transcriptions.create({ model, file }, { signal }).catch((error: unknown) => {
        throw refusal(faultOf(error));
      });
      if (typeof answer?.text !== "string") throw new Fault("the answer held no transcript");
      spent = usageOf(answer, inputTokens);
      return answer.text.trim();
    },
    spent: () => spent,
  };
}

const usageOf = ({ text, usage }: Transcription, estimatedInput: number): Usage =>
  usage?.type === "tokens"
    ? { ...NO_USAGE, inputTokens: usage.input_tokens, outputTokens: usage.output_tokens }
    : estimate(estimatedInput, estimateTokens(text));
