import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** The folder that Samovar is installed in. Built code lies as deep below it as this file does. */
export const SHIPPED = fileURLToPath(new URL("../..", import.meta.url));

export const about = (): { version: string; description: string } =>
  JSON.parse(readFileSync(join(SHIPPED, "package.json"), "utf8"));
