import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";

export const SAMOVAR = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));

/** Node as a child process, with nothing in its environment but `env`. */
export function spawnNode(args: string[], { cwd, env }: { cwd: string; env: Record<string, string | undefined> }) {
  const child = spawn(process.execPath, args, { cwd, env });
  const printed = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) {
    child[name].setEncoding("utf8").on("data", (text) => {
      printed[name] += text;
    });
  }
  // Writing to a process that has died is not what a test is about.
  child.stdin.on("error", () => {});
  const exited = once(child, "close").then(([code, signal]) => ({ code, signal, ...printed }));

  return {
    pid: child.pid,
    stdin: child.stdin,
    stdout: child.stdout,
    printed,
    exited,
    get alive() {
      return child.exitCode === null && child.signalCode === null;
    },
    kill(signal: NodeJS.Signals = "SIGKILL") {
      child.kill(signal);
      return exited;
    },
    /** Rejects, with everything that it printed, if the process ends without having printed `text`. */
    async prints(text: string) {
      while (!printed.stdout.includes(text)) {
        const ended = await Promise.race([once(child.stdout, "data").then(() => false), exited]);
        if (ended) throw new Error(`It ended before printing "${text}":\n${printed.stdout}${printed.stderr}`);
      }
    },
  };
}
