import { expect, it } from "vitest";
import { letterOf } from "../../src/channels/mail/letter.ts";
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

it("does not parse a mail of millions of lines", async () => {
  expect(await letterOf(Buffer.alloc(9_000_000, "a\r\n"), { subject: "Log" })).toBe(
    "Subject: Log\n\n[This mail was not read, because it has more than 1000000 lines.]",
  );
});
