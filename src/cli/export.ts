import { resolve } from "node:path";
import { systemClock } from "../core/clock.ts";
import { SetupError } from "../core/errors.ts";
import { writeExport } from "../memory/export/export.ts";
import { type Audience, audienceAsLastKnown, OPERATOR } from "../people/audience.ts";
import { findChat } from "../people/directory.ts";
import { presentId } from "../people/moving.ts";
import type { Db } from "../store/db.ts";
import { counted } from "./counted.ts";
import { needDatabase, openBeside } from "./folder.ts";
import type { Settings } from "./settings.ts";

/** `samovar export`. It takes no lock, so it runs beside the bot. */
export async function exportTo(settings: Settings, folder: string, { chat }: { chat?: string }): Promise<void> {
  await needDatabase(settings, `${settings.home} holds no memory yet. Set SAMOVAR_HOME to the bot's data folder.`);
  const { db, close } = await openBeside(settings);
  try {
    const audience = chat === undefined ? OPERATOR : await audienceNamed(db, chat);
    const { counts, kept } = await writeExport(db, audience, folder, {
      now: systemClock.now(),
      timeZone: settings.defaults.timeZone,
    });
    const written = Object.entries(counts).map(([noun, count]) => counted(count, noun));
    console.log(`Wrote ${new Intl.ListFormat("en-GB").format(written)} to ${resolve(folder)}.`);
    console.log("Open that folder as a vault in Obsidian, and start at Memory. The JSON Lines are in its data folder.");
    if (chat === undefined)
      console.log("It holds every chat, the private ones too. --chat ID exports only what one chat may hear.");
    for (const path of kept)
      console.error(`${path} was left as it is, because you wrote or edited it. Delete it to have it written anew.`);
  } catch (error) {
    if (!(error instanceof Error && "syscall" in error)) throw error;
    throw new SetupError(`${folder} cannot be written (${error.message}). Name a folder that this user can write.`);
  } finally {
    await close();
  }
}

async function audienceNamed(db: Db, id: string): Promise<Audience> {
  const chat = await findChat(db, await presentId(db, id));
  if (!chat)
    throw new SetupError(
      `There is no chat "${id}". Give its id, such as telegram:-1001 or slack:C0AB. /admin lists them.`,
    );
  return audienceAsLastKnown(db, chat);
}
