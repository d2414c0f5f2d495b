// Loaded into a process with --import, to report the most memory that it ever held.
import { writeSync } from "node:fs";

process.on("exit", () => writeSync(3, String(process.resourceUsage().maxRSS * 1024)));
