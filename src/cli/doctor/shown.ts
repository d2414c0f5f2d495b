import { redactor } from "../../core/redact.ts";

/** One line with no secret in it. What servers and people wrote must not be able to drive the terminal. */
export const shown = (text: string, secrets: string[]): string =>
  redactor(secrets)(text)
    .replaceAll(/\p{Cc}+/gu, " ")
    .trim();
