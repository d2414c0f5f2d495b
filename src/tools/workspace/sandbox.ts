import { spawn } from "node:child_process";
import { once } from "node:events";
import type { Duplex } from "node:stream";
import { json } from "node:stream/consumers";
import { codeOf, messageOf } from "../../core/errors.ts";
import { clip } from "../../core/text.ts";
import { bubblewrapArguments, GATE_FD, handOver, INFO_FD } from "./bubblewrap.ts";
import { COMMAND_LIMITS, type CommandLimits } from "./limits.ts";
import type { View } from "./mounts.ts";
import { startAndEnd } from "./output.ts";
import { exceeds, measure, type Usage } from "./tree.ts";
import { watch } from "./watch.ts";
import type { Workspace } from "./workspace.ts";

/** `unwatched`: its memory or disk use could not be measured. Past the process limit, forks fail and nothing stops. */
export type Stop = "time" | "memory" | "disk" | "output" | "signal" | "unwatched";

/** `exit` is never 0 for a command that was stopped. `output` holds both streams. */
export type Outcome = { ran: false; why: string } | { ran: true; exit: number; output: string; stoppedBy?: Stop };

export type SandboxOptions = Partial<CommandLimits> & View & { signal?: AbortSignal };
type Settings = SandboxOptions & CommandLimits;

/** The shell's status for SIGKILL. */
const KILLED = 137;
/** Linux takes 128 KiB in one argument. */
const LONGEST_COMMAND = 100_000;

const notRun = (why: string): Outcome => ({ ran: false, why: `Nothing was run: ${why}.` });

/** Runs `command` with `sh` in the workspace. Whatever it starts ends with it, and with the bot. */
export async function runSandboxed(
  workspace: Workspace,
  command: string,
  options: SandboxOptions = {},
): Promise<Outcome> {
  if (process.platform !== "linux") return notRun("commands need bubblewrap, so Samovar must run on Linux for them");
  if (command.trim() === "") return notRun("the command is empty");
  if (command.includes("\0")) return notRun("the command holds a NUL character");
  if (Buffer.byteLength(command) > LONGEST_COMMAND) {
    return notRun(`the command is longer than ${LONGEST_COMMAND} bytes. Write it to a file and run that`);
  }

  const settings = { ...COMMAND_LIMITS, ...options };
  const folder = await workspace.folder();
  const before = await measure(folder);
  // In a workspace that is too full already, a command may delete but not write.
  if (exceeds(before, { bytes: settings.diskBytes, entries: settings.entries })) settings.fileBytes = 0;
  const disk = {
    bytes: Math.max(settings.diskBytes, before.bytes),
    entries: Math.max(settings.entries, before.entries),
  };

  try {
    await handOver(folder);
  } catch (error) {
    return notRun(`the workspace could not be given to the user nobody (${codeOf(error)}). Do not run Samovar as root`);
  }
  const outcome = await supervise(await bubblewrapArguments(folder, command, settings), folder, disk, settings);
  await workspace.keep?.();
  // A quick command can overfill the workspace between two measurements.
  if (outcome.ran && !outcome.stoppedBy && exceeds(await measure(folder, disk), disk)) {
    return { ...outcome, exit: outcome.exit || KILLED, stoppedBy: "disk" };
  }
  return outcome;
}

async function supervise(args: string[], folder: string, disk: Usage, settings: Settings): Promise<Outcome> {
  const { signal, memoryBytes } = settings;
  if (signal?.aborted) return notRun("the run was stopped");
  // Bubblewrap's own environment can be read from inside, in /proc/1/environ.
  const child = spawn("bwrap", args, {
    env: { PATH: process.env.PATH },
    detached: true,
    stdio: ["ignore", "pipe", "pipe", "pipe", "pipe"],
  });
  const ended = new AbortController();
  const output = startAndEnd(settings.keptBytes);
  let started = false;
  let stoppedBy: Stop | undefined;

  const stop = (reason: Stop) => {
    stoppedBy ??= reason;
    // The sandbox dies with bubblewrap, but not while it is half made: until then it is in bubblewrap's process group.
    if (child.pid && child.exitCode === null && child.signalCode === null) process.kill(-child.pid, "SIGKILL");
  };
  const timer = setTimeout(stop, settings.timeMs, "time");
  signal?.addEventListener("abort", () => stop("signal"), { signal: ended.signal });
  for (const stream of [child.stdout, child.stderr]) {
    stream?.on("data", (chunk: Buffer) => {
      output.add(chunk);
      if (output.bytes() > settings.outputBytes) stop("output");
    });
  }

  async function openGate(): Promise<void> {
    const gate = child.stdio[GATE_FD] as Duplex;
    gate.on("error", () => {});
    child.once("exit", () => gate.destroy());
    const [info] = await Promise.all([json(child.stdio[INFO_FD] as Duplex), once(gate, "data")]);
    if (stoppedBy || gate.destroyed) return;
    watch({ pid: (info as { "child-pid": number })["child-pid"], folder, memoryBytes, disk }, ended.signal, stop);
    started = true;
    gate.end("\n");
  }
  // If this fails the sandbox did not come up, and bubblewrap says why as it exits.
  openGate().catch(() => {});

  try {
    const [code] = (await once(child, "close")) as [number | null];
    if (!started) return notRun(stoppedBy ? "it was stopped before it began" : noSandbox(output.text()));
    if (stoppedBy) return { ran: true, exit: KILLED, output: output.text(), stoppedBy };
    return { ran: true, exit: code ?? KILLED, output: output.text() };
  } catch (error) {
    if (started) throw error;
    return notRun(
      codeOf(error) === "ENOENT"
        ? "bubblewrap is not installed. Install version 0.8 or later, as with `apt install bubblewrap`"
        : `bubblewrap could not be started (${messageOf(error)})`,
    );
  } finally {
    clearTimeout(timer);
    ended.abort();
  }
}

const noSandbox = (said: string): string =>
  `the sandbox could not be made (${clip(said.trim(), 300)}). It needs bubblewrap 0.8 or later, util-linux, and a ` +
  "kernel or container that allows user namespaces. See docs/sandbox.md";
