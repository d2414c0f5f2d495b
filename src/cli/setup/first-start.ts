import { join } from "node:path";

/** Whether a person can see questions and answer them. */
export const atTerminal = (): boolean => Boolean(process.stdin.isTTY && process.stdout.isTTY);

/** The file that keeps `samovar start` from offering set-up again. */
export const declinedMark = (home: string): string => join(home, "setup-declined");
