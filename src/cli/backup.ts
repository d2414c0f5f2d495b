import { existsSync } from "node:fs";
import { messageOf, SetupError } from "../core/errors.ts";
import { backUp, restore } from "../store/backup.ts";
import type { Settings } from "./settings.ts";

export async function backupTo({ home }: Settings, file: string): Promise<void> {
  if (existsSync(file)) throw new SetupError(`${file} exists already. Name a file that does not.`);
  await backUp(home, file).catch((error) => {
    throw error instanceof SetupError ? error : new SetupError(`${file} could not be written (${messageOf(error)}).`);
  });
  console.log(
    `Backed up to ${file}. It holds everything that the bot has stored, so keep it as safe as the data folder.`,
  );
}

export async function restoreFrom({ home }: Settings, file: string): Promise<void> {
  const aside = await restore(file, home, Date.now());
  console.log(`Restored into ${home}.${aside ? ` What was there is now in ${aside}.` : ""}`);
}
