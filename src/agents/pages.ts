import { messageOf } from "../core/errors.ts";
import { outside } from "../core/outside.ts";
import { clipTokens } from "../core/text.ts";
import type { Step } from "../runs/port.ts";
export type ReadPage = (url: string, signal: AbortSignal) => Promise<{ text: string }>;

export const urlsIn = (text: string): string[] => [
  ...new Set(text.match(/https?:\/\/[^\s<>"`，。）\]]*[^\s<>"`，。）\].,;:!?)*_]/g)),
];

/** The first pages that a person's words link to, framed as outside content, in `tokens` each. */
export const pagesLinkedIn = (readPage: ReadPage, step: Step, text: string, tokens: number): Promise<string[]> =>
  Promise.all(
    urlsIn(text)
      .slice(0, 2)
      .map(async (url) => {
        const page = await readPage(url, step.signal).catch((error) => ({
          text: `It could not be read: ${messageOf(error)}`,
        }));
        return outside(url, clipTokens(page.text, tokens));
      }),
  );
