import { z } from "zod";
import { estimateTokens } from "../core/text.ts";
import type { Attempt } from "./attempts.ts";
import type { Endpoint } from "./endpoint.ts";
import { Fault, faultOf } from "./fault.ts";
import { estimate, NO_USAGE } from "./usage.ts";

const Answer = z.object({
  data: z.array(z.object({ index: z.number().nullish(), embedding: z.array(z.number()).min(1) })),
  usage: z.object({ prompt_tokens: z.int().positive() }).optional().catch(undefined),
});

/** A model adds a token of its own at each end of a text. */
const MARKERS = 2;

export function embedding({ sdk, model }: Endpoint, texts: string[]): Attempt<Float32Array[]> {
  const total = (sizeOf: (text: string) => number): number => texts.reduce((sum, text) => sum + sizeOf(text), 0);
  let spent = NO_USAGE;
  return {
    // Not the texts, which would then have one more place to be forgotten from.
    input: { texts: texts.length },
    worstCase: estimate(
      total((text) => Buffer.byteLength(text) + MARKERS),
      0,
    ),
    async send(signal) {
      // The SDK would ask for base64, which not every server gives.
      const request = { model, input: texts, encoding_format: "float" as const };
      const answered = await sdk.embeddings.create(request, { signal }).catch((error: unknown) => {
        throw faultOf(error);
      });
      const { data = [], usage } = Answer.safeParse(answered).data ?? {};
      spent = usage ? { ...NO_USAGE, inputTokens: usage.prompt_tokens } : estimate(total(estimateTokens), 0);
      if (data.length !== texts.length) throw new Fault("the answer did not hold a vector for each text");
      return data
        .sort((one, other) => (one.index ?? 0) - (other.index ?? 0))
        .map((one) => Float32Array.from(one.embedding));
    },
    spent: () => spent,
  };
}
