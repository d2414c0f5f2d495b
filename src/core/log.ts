type Write = (fields: Record<string, unknown>, message: string) => void;

/** The part of pino that the code relies on. Log an error's message, never the error: some carry tokens. */
export interface Log {
  debug: Write;
  info: Write;
  warn: Write;
  error: Write;
  child(fields: Record<string, unknown>): Log;
}

/** A log that passes its warnings to `warn`, and drops the rest. */
export function warningsTo(warn: Write): Log {
  const log: Log = { debug() {}, info() {}, warn, error: warn, child: () => log };
  return log;
}

export const NO_LOG = warningsTo(() => {});
