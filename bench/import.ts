// Imports a million made-up messages in a thousand chats with the built program, in each language.

import { spawnSync } from "node:child_process";
import { appendFileSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { eng } from "stopword";
import { seeded } from "./support/random.ts";
import type { Figure } from "./support/report.ts";

const MESSAGES = 1_000_000;
const CHATS = 1000;
const VOCABULARY = 30_000;
const MAIN = fileURLToPath(new URL("../dist/cli/main.js", import.meta.url));
const PEAK = new URL("../test/process/report-peak.mjs", import.meta.url).href;

const random = seeded(1);
const between = (least: number, most: number): number => least + Math.floor(random() * (most - least + 1));
/** By Zipf's law, as words are. */
const rankAmong = (count: number): number => Math.floor(count ** random()) - 1;
const several = (count: number, make: () => string): string[] => Array.from({ length: count }, make);

const syllable = (): string => "bcdfghklmnprstvw"[between(0, 15)] + "aeiou"[between(0, 4)];
const character = (): string => String.fromCodePoint(0x4e00 + 6 * rankAmong(3000));

const LANGUAGES = [
  {
    name: "English",
    perSecond: 20_000,
    space: " ",
    words: [...eng, ...several(VOCABULARY, () => several(between(2, 4), syllable).join(""))],
  },
  {
    name: "Chinese",
    perSecond: 8000,
    space: "",
    words: several(VOCABULARY, () => several(between(1, 2), character).join("")),
  },
];

/** In order of time, so that every batch touches every chat. */
function writeMessages(file: string, { words, space }: (typeof LANGUAGES)[number]): void {
  let number = 0;
  function line(): string {
    const chat = between(1, CHATS);
    const text = several(between(4, 30), () => words[rankAmong(words.length)]).join(space);
    const time = new Date(Date.UTC(2023, 0) + ++number * 30_000).toISOString();
    return `${JSON.stringify({ chat: `chat-${chat}`, id: String(number), author: `Person ${chat + between(0, 9)}`, time, text })}\n`;
  }
  while (number < MESSAGES) appendFileSync(file, several(10_000, line).join(""));
}

export default async function (): Promise<Figure[]> {
  return LANGUAGES.flatMap((language) => {
    const folder = mkdtempSync(join(tmpdir(), "samovar-bench-"));
    try {
      writeMessages(join(folder, "messages.jsonl"), language);
      const start = performance.now();
      const { stdout, stderr } = spawnSync(process.execPath, ["--import", PEAK, MAIN, "import", "messages.jsonl"], {
        cwd: folder,
        env: {},
        encoding: "utf8",
      });
      const seconds = (performance.now() - start) / 1000;
      if (!stdout.includes("added 1,000,000 messages in 1,000 chats"))
        throw new Error(`The import failed: ${stdout}${stderr}`);
      const rate = Math.round(MESSAGES / seconds).toLocaleString("en");
      return [
        { name: `${language.name}, ${rate} a second`, unit: "s", value: seconds, limit: MESSAGES / language.perSecond },
        {
          name: `${language.name}, peak memory`,
          unit: "MB",
          value: Number(/^peak (\d+) MB$/m.exec(stderr)[1]),
          limit: 300,
        },
      ];
    } finally {
      rmSync(folder, { recursive: true, force: true });
    }
  });
}
