import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { stripVTControlCharacters } from "node:util";
import { expect, onTestFinished } from "vitest";
import { SAMOVAR } from "./child.ts";

/** The `script` of util-linux, which gives a command a pseudo-terminal. BSD's takes other options. */
export const hasTerminal = String(spawnSync("script", ["--version"]).stdout).includes("util-linux");

export const KEYS = { enter: "\r", down: "\x1b[B", clearLine: "\x15", ctrlC: "\x03" };

/** The built `samovar` in a real pseudo-terminal, and a person who reads it and types. */
export function inTerminal(command: string, folder: string, env: Record<string, string>) {
  const line = `stty cols 200 rows 50; exec "$NODE" "$SAMOVAR" ${command}`;
  const child = spawn("script", ["-qefc", line, "/dev/null"], {
    cwd: folder,
    env: { PATH: process.env.PATH, TERM: "xterm", NODE: process.execPath, SAMOVAR, ...env },
  });
  let [raw, read] = ["", 0];
  child.stdout.setEncoding("utf8").on("data", (text) => {
    raw += text;
  });
  child.stdin.on("error", () => {});
  const exited = once(child, "close").then(([code]) => code);
  // The bot then loses its terminal, and ends too.
  onTestFinished(() => void child.kill("SIGKILL"));

  const terminal = {
    exited,
    /** All that was ever shown. */
    screen: () => stripVTControlCharacters(raw),
    press: (keys: string) => void child.stdin.write(keys),
    /** Waits for `text` to appear after whatever was last waited for. */
    async sees(text: string) {
      await expect.poll(() => terminal.screen().slice(read), { timeout: 25_000 }).toContain(text);
      read = terminal.screen().indexOf(text, read) + text.length;
    },
    /** Waits for the question to be asked, and not just shown again with its answer. */
    async asked(question: string) {
      await terminal.sees(`◆  ${question}`);
    },
    async answer(question: string, typed = "") {
      await terminal.asked(question);
      terminal.press(typed + KEYS.enter);
    },
    /** Moves down a menu to an option, and takes it. */
    async choose(question: string, option: string) {
      await terminal.asked(question);
      const from = read;
      await terminal.sees("└");
      const options = terminal
        .screen()
        .slice(from, read)
        .match(/[●○] .*/g);
      const [at, to] = ["●", option].map((mark) => options.findIndex((each) => each.includes(mark)));
      expect(to, `${option} among ${options}`).toBeGreaterThanOrEqual(0);
      terminal.press(KEYS.down.repeat((to - at + options.length) % options.length) + KEYS.enter);
    },
    interrupt() {
      terminal.press(KEYS.ctrlC);
      return exited;
    },
  };
  return terminal;
}
