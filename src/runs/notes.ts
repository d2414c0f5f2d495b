import type { Step, Trace } from "./port.ts";

/** Something that a step read on its way to a prompt. */
export interface Note {
  name: string;
  value: unknown;
}

/** What a replay needs, beyond the journal, to run a step again. */
export interface Notes<Call> {
  notes: Note[];
  calls: Call[];
}

/**
 * For whatever a step reads from memory, files or the network before it asks a model. A replay gets it back as it was.
 * It must be plain JSON, and the step must trace its sources, so that forgetting finds it.
 */
export const noted = <T>(step: Step, name: string, read: () => Promise<T>): Promise<T> =>
  step.note ? step.note(name, read) : read();

/**
 * The input to record. The notes ride on the prompt's last message, under `replay`, so that they are redacted and
 * erased wherever the prompt is. A call whose messages are that prompt does not repeat them.
 */
export function withNotes({ input, calls = [] }: Trace, notes: Note[]): unknown {
  if (calls.length === 0 || !Array.isArray(input)) return input;
  const brief = calls.map((call) => (call.messages === input ? { ...call, messages: undefined } : call));
  return input.with(-1, { ...input.at(-1), replay: { notes, calls: brief } });
}

/** Takes a recorded input apart again. */
export function apartFromNotes<Call>(recorded: unknown): { input: unknown } & Notes<Call> {
  if (!Array.isArray(recorded) || !recorded.at(-1)?.replay) return { input: recorded, notes: [], calls: [] };
  const { replay, ...last } = recorded.at(-1);
  const input = recorded.with(-1, last);
  const { notes, calls } = replay as Notes<Call>;
  return { input, notes, calls: calls.map((call) => ({ messages: input, ...call })) };
}
