import { expect, it } from "vitest";
import { lastBefore } from "../../src/channels/mail/queries.ts";

it("does not begin after a mail that comes while it looks where to begin", async () => {
  const [old, fresh] = [[1, 2], []];
  const imap = {
    async search({ since }) {
      const found = since ? [...fresh] : [...old, ...fresh].slice(-1);
      fresh[0] = 3;
      return found;
    },
  };
  expect(await lastBefore(imap, 0)).toBe(2);
});
