import { randomUUID } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { clearLine, createInterface, cursorTo, type Interface } from "node:readline";
import { MIB } from "../../core/bytes.ts";
import type { Channel, Host, Key } from "../../core/channel.ts";
import type { Clock } from "../../core/clock.ts";
import type { Event } from "../../core/event.ts";
import { makeFolder, PRIVATE } from "../../core/files.ts";
import { TERMINAL } from "../../core/ids.ts";
import { withLinesCut } from "../../core/lines.ts";
import { type Page, printable, render } from "./render.ts";

export interface Terminal {
  input: NodeJS.ReadableStream & { isTTY?: boolean };
  output: NodeJS.WritableStream & { isTTY?: boolean };
  /** Who is typing. */
  name: string;
  /** Where files from the bot are saved. */
  folder: string;
  /** Called once the bot has started, before the first prompt. */
  greet(): void;
  /** Resolves once the work that was asked for is done and said. */
  idle(): Promise<void>;
}

/** What is left of a longer one is still too long for a message, and is refused as that. */
const LONGEST_LINE = MIB;
const LEAVING = "Finishing the work under way. Whatever Ctrl-C cuts short resumes at the next start.";

/** A private chat with whoever runs the program. `listen` ends with the input, once that input's work is done. */
export function terminalChannel({ input, output, name, folder, greet, idle }: Terminal, clock: Clock): Channel<Page> {
  const interactive = Boolean(input.isTTY && output.isTTY);
  /** Buttons are pressed by typing their number. */
  const buttons: Key[] = [];
  let prompt: Interface | undefined;
  let busy = false;

  /** The prompt is the sign of work: it stays "…" until everything that was asked for is said. */
  function showBusy(now: boolean): void {
    busy = now;
    prompt?.setPrompt(busy ? "… " : "> ");
    prompt?.prompt(true);
  }
  const followWork = (): Promise<void> => {
    showBusy(true);
    return idle().then(() => showBusy(false));
  };

  function print(text: string): void {
    if (prompt) {
      clearLine(output, 0);
      cursorTo(output, 0);
    }
    output.write(`${text}\n\n`);
    prompt?.prompt(true);
  }

  function show({ text, keys }: Page): void {
    const numbered = keys.map((key) => `[/${buttons.push(key)}] ${printable(key.label)}`);
    print([text, numbered.join("  ")].filter(Boolean).join("\n"));
  }

  /** Nothing for a number that no button has. */
  async function eventOf(line: string): Promise<Event | undefined> {
    const id = randomUUID();
    const author = { id: TERMINAL, is: "operator", name } as const;
    const happening = {
      key: `terminal:${id}`,
      chat: { id: TERMINAL, type: "private" },
      time: clock.now(),
      author,
    } as const;
    const number = /^\/(\d+)$/.exec(line.normalize("NFKC"))?.[1];
    if (!number)
      return { ...happening, type: "message", post: id, text: line.replace(/^[@＠](bot|samovar)\b[\s,:，：]*/i, "") };
    const button = buttons[Number(number) - 1]?.id;
    return button === undefined ? undefined : { ...happening, type: "click", button, ref: id };
  }

  async function listen(host: Host, signal: AbortSignal): Promise<void> {
    greet();
    const lines = createInterface(
      interactive ? { input, output, prompt: "> ", signal } : { input: withLinesCut(input, LONGEST_LINE), signal },
    );
    prompt = interactive ? lines : undefined;
    lines.once("close", () => {
      if (prompt) output.write(busy ? `\n${LEAVING}\n` : "\n");
      prompt = undefined;
    });
    // While readline holds the terminal, Ctrl-C comes as a key and not as a signal.
    lines.once("SIGINT", () => process.emit("SIGINT"));
    void followWork();
    for await (const typed of lines) {
      const line = typed.trim();
      if (/^\/(quit|exit)$/i.test(line)) break;
      // A script cannot see when the card or the question that it answers has come.
      if (!interactive && !/^\/(stop|cancel)$/i.test(line)) await idle();
      const event = line && (await eventOf(line));
      if (event) await host.accept([event]);
      else if (line) print(`There is no button ${line}.`);
      void followWork();
    }
    lines.close();
    if (!signal.aborted) await idle();
  }

  return {
    name: "terminal",
    commandPrefix: "/",
    handle: () => "@bot",
    connect: async () => {},
    listen,
    isMember: async (chat, person) => chat === person,
    download: () => Promise.reject(new Error("The terminal has no attachments.")),
    render: (blocks, keys) => render(blocks, keys, interactive),
    async send(_to, page) {
      show(page);
      return randomUUID();
    },
    // What is printed cannot be changed, so an edit is printed anew, and there are no drafts.
    edit: async (_chat, _post, page) => show(page),
    remove: async () => {},
    async upload(_to, file) {
      const path = join(folder, `${clock.now()}-${basename(file.name)}`);
      makeFolder(folder);
      await writeFile(path, file.text, { encoding: file.encoding, mode: PRIVATE.file });
      print(`📎 ${path}`);
    },
    typing: async () => {},
    async acknowledge(_click, notice) {
      if (notice) print(printable(notice));
    },
  };
}
