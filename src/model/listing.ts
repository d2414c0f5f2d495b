import { z } from "zod";
import { SECOND } from "../core/clock.ts";
import { Failure } from "../core/errors.ts";
import { endpointOf } from "./endpoint.ts";
import { faultOf } from "./fault.ts";
import type { Provider } from "./provider.ts";

const PATIENCE = 10 * SECOND;
const Listed = z.array(z.object({ id: z.string().regex(/^\P{Cc}+$/u) }));
/** The list does not say what a model is for. */
const NOT_FOR_CHAT = /embed|whisper|tts|dall-e|moderation|transcribe|realtime|image|rerank/i;

/** The chat models that a server names, which costs nothing. Fails only if it is out of reach or refuses the key. */
export async function listModels(provider: Provider): Promise<string[]> {
  const { sdk } = endpointOf({ label: "", model: "", provider });
  const signal = AbortSignal.timeout(PATIENCE);
  try {
    const names = Listed.safeParse((await sdk.models.list({ signal })).data).data?.map(({ id }) => id) ?? [];
    return [...new Set(names)].filter((name) => !NOT_FOR_CHAT.test(name)).sort();
  } catch (error) {
    if (signal.aborted) throw new Failure({ kind: "modelDown", detail: `no answer in ${PATIENCE / SECOND} s` });
    const fault = faultOf(error);
    const trouble = fault.troubleOf(provider.apiKey ? [provider.apiKey] : []);
    if (trouble.kind === "modelKey" || fault.status === undefined) throw new Failure(trouble);
    return [];
  }
}
