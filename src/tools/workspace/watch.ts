import { readdir, readFile, stat } from "node:fs/promises";
import { systemClock } from "../../core/clock.ts";
import { exceeds, measure, sizeOf, type Usage } from "./tree.ts";

const INTERVAL_MS = 50;

export interface Watched {
  /** The sandbox's first process. */
  pid: number;
  folder: string;
  memoryBytes: number;
  disk: Usage;
}

/**
 * Enforces the totals, until `signal` aborts. The kernel limits only each process and each file, unless it is given
 * control groups and quotas, which an ordinary user cannot count on.
 */
export function watch(
  { pid, folder, memoryBytes, disk }: Watched,
  signal: AbortSignal,
  stop: (reason: "memory" | "disk" | "unwatched") => void,
): void {
  const processes = async () => {
    const proc = `/proc/${pid}/root/proc`;
    return (await readdir(proc)).filter((name) => /^\d+$/.test(name)).map((name) => `${proc}/${name}`);
  };

  async function poll(reason: "memory" | "disk", isOver: () => Promise<boolean>): Promise<void> {
    // A few failures in a row are normal while the sandbox is being taken down.
    for (let failures = 0; failures < 20; ) {
      await systemClock.sleep(INTERVAL_MS, signal);
      if (signal.aborted) return;
      try {
        if (await isOver()) return stop(reason);
        failures = 0;
      } catch {
        failures += 1;
      }
    }
    stop("unwatched");
  }

  // Apart, so that a workspace that is slow to measure does not delay the check of memory.
  void poll("memory", async () => sum(await Promise.all((await processes()).map(memoryOf))) > memoryBytes);
  void poll("disk", async () => {
    const { bytes, entries } = await measure(folder, disk);
    return exceeds({ bytes: bytes + (await deletedButOpen(await processes())), entries }, disk);
  });
}

const sum = (numbers: number[]) => numbers.reduce((total, number) => total + number, 0);

async function memoryOf(process: string): Promise<number> {
  const status = await readFile(`${process}/status`, "utf8").catch(() => "");
  return sum([...status.matchAll(/^(?:RssAnon|RssShmem|VmSwap):\s*(\d+) kB/gm)].map(([, kib]) => Number(kib) * 1024));
}

/** Such files take room, and no folder lists them. */
async function deletedButOpen(processes: string[]): Promise<number> {
  const sizes = new Map<string, number>();
  for (const process of processes) {
    const descriptors = await readdir(`${process}/fd`).catch(() => []);
    const files = await Promise.all(descriptors.map((fd) => stat(`${process}/fd/${fd}`).catch(() => undefined)));
    for (const file of files) {
      if (file?.isFile() && file.nlink === 0) sizes.set(`${file.dev}:${file.ino}`, sizeOf(file));
    }
  }
  return sum([...sizes.values()]);
}
