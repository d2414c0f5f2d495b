import { expect, onTestFinished } from "vitest";
import { PASSWORD, startPostgres } from "../support/postgres.ts";
import { tempPostgres } from "../support/store.ts";
import { openWorkers } from "../support/workers.ts";

export const expectNoPassword = (output: string) => {
  for (const form of [PASSWORD, encodeURIComponent(PASSWORD)]) expect(output).not.toContain(form);
};

/** A server that the test may stop. */
export async function ownServer() {
  const server = await startPostgres();
  onTestFinished(server.close);
  return server;
}

/** `openWorkers` for a test, which fails if a worker met a bug, sent something malformed or showed the password. */
export async function startWorkers(count: number, { url = tempPostgres(), ...options } = {}) {
  const crew = await openWorkers(url, options);
  onTestFinished(async () => {
    await crew.close();
    expect(crew.platform.violations).toEqual([]);
    expect(crew.output().match(/.*"kind":"bug".*/g) ?? []).toEqual([]);
    expectNoPassword(crew.output());
  });
  await crew.start(count);
  return crew;
}
