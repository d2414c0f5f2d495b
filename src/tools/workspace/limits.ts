import { MIB } from "../../core/bytes.ts";
import { MINUTE } from "../../core/clock.ts";

export const inMib = (bytes: number): string => `${Number((bytes / MIB).toFixed(2))} MiB`;

export interface WorkspaceLimits {
  fileBytes: number;
  /** The whole workspace. */
  diskBytes: number;
  /** Files, folders and links together. */
  entries: number;
  /** The largest file that is read as text. */
  readBytes: number;
}

export const WORKSPACE_LIMITS: WorkspaceLimits = {
  fileBytes: 64 * MIB,
  diskBytes: 256 * MIB,
  entries: 10_000,
  readBytes: 8 * MIB,
};

export interface CommandLimits extends Omit<WorkspaceLimits, "readBytes"> {
  timeMs: number;
  /** For each process, and for all of them together. Node reserves a few hundred MiB just to start. */
  memoryBytes: number;
  /** Threads count too, and one Node has about ten. */
  processes: number;
  /** Each of `/tmp` and `/dev/shm`, which live in memory. */
  tmpBytes: number;
  /** A command that prints more is stopped. */
  outputBytes: number;
  /** How much of the output is kept: half from its start and half from its end. */
  keptBytes: number;
}

export const COMMAND_LIMITS: CommandLimits = {
  ...WORKSPACE_LIMITS,
  timeMs: MINUTE,
  memoryBytes: 1024 * MIB,
  processes: 512,
  tmpBytes: 64 * MIB,
  outputBytes: 8 * MIB,
  keptBytes: 5000,
};
