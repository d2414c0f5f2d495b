export interface Usage {
  inputTokens: number;
  /** A part of `inputTokens`. */
  cachedTokens: number;
  /** Reasoning included. */
  outputTokens: number;
  estimated: boolean;
}

export const NO_USAGE: Usage = { inputTokens: 0, cachedTokens: 0, outputTokens: 0, estimated: false };

export const estimate = (inputTokens: number, outputTokens: number): Usage => ({
  inputTokens,
  cachedTokens: 0,
  outputTokens,
  estimated: true,
});
