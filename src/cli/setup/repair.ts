import { failureOf } from "../../core/checkup.ts";
import type { Env } from "../../core/env.ts";
import { messageOf, SetupError } from "../../core/errors.ts";
import { isSecret, tryReading } from "../doctor/parts.ts";
import type { Settings } from "../settings.ts";
import { agree, choose, type } from "./ask.ts";
import { rewrite, withoutLine } from "./env-file.ts";
import type { Session } from "./session.ts";

/** Goes through what is wrong with a part of the settings, until that part can be read. */
export async function repair(session: Session, part: (env: Env) => Env): Promise<Settings> {
  for (;;) {
    const read = tryReading(part(await readable(session)));
    if ("settings" in read) {
      session.conceal(read.settings.secrets);
      return read.settings;
    }
    session.show([failureOf(read.error)]);
    const { variable } = read;
    if (variable) {
      const typed = await type({ message: variable, empty: "unsets it", masked: isSecret(variable) });
      session.save({ [variable]: typed || undefined });
    } else await untilEdited();
  }
}

async function readable(session: Session): Promise<Env> {
  for (;;) {
    try {
      return session.env();
    } catch (error) {
      if (!(error instanceof SetupError)) throw error;
      session.show([failureOf(error)]);
      const line = Number(/ at line (\d+)\./.exec(messageOf(error))?.[1]);
      if (line && (await agree(`Make line ${line} a comment?`)))
        rewrite(session.file, (text) => withoutLine(text, line));
      else await untilEdited();
    }
  }
}

async function untilEdited(): Promise<void> {
  const next = await choose("Correct that in another window.", { again: "Done, read it again", stop: "Stop for now" });
  if (next === "stop")
    throw new SetupError("The settings are still wrong. Correct them, and run `samovar setup` again.");
}
