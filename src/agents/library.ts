export type { Skill } from "./skills/skill.ts";

import { existsSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import type { Clock } from "../core/clock.ts";
import { SetupError } from "../core/errors.ts";
import { makeFolder, PRIVATE } from "../core/files.ts";
import type { Log } from "../core/log.ts";
import { SHIPPED } from "../core/package.ts";
import { addFileVersion } from "../memory/learning/versions.ts";
import type { Db } from "../store/db.ts";
import type { Peers } from "../store/peers.ts";
import { readValue, writeValue } from "../store/values.ts";
import type { Loaded } from "./library-files.ts";
import { fileReader, filesUnder } from "./library-files.ts";
import { readSaved, withSaved, writeSaved } from "./library-saved.ts";
import type { Persona, Specialist } from "./personas.ts";
import type { Rule } from "./rule-file.ts";
import type { Skill } from "./skills/skill.ts";

/** The Markdown that the bot runs on. It changes while the bot runs, so a workflow reads it inside a step. */
export interface Library {
  /** The bot's own voice. */
  self: Persona;
  /** Those who can sit at a roundtable, a team's own first. */
  personas: Persona[];
  specialists: Specialist[];
  rules: Rule[];
  /** Those that are files. `skillsFor` adds what a chat has learned. */
  skills: Skill[];
  /** A `SKILL.md` that is in no file. */
  skillOf(name: string, text: string): Skill | undefined;
  /** The file in the data folder that a skill is read from. */
  fileOf(skill: string): { path: string; text: string } | undefined;
  /**
   * Writes a file under the data folder, or with no text deletes it, and reads the library again. False if there was
   * nothing to delete. Among workers it is saved in the database instead, for all of them.
   */
  save(tx: Db, path: string, text: string | undefined): Promise<boolean>;
  /** Takes up what has changed in the data folder. */
  refresh(db: Db): Promise<void>;
}

/** Under this, and a file's path, is its last text that loaded. */
export const LAST_GOOD = "last good ";

/** A file in the data folder replaces the shipped one of its name. One that breaks stays in use as it last was. */
export async function loadLibrary(
  home: string,
  workflows: string[],
  { db, clock, log, peers }: { db: Db; clock: Clock; log: Log; peers?: Pick<Peers, "tell"> },
): Promise<Library> {
  const read = fileReader(workflows);
  const shipped = filesUnder(SHIPPED).map((file) => read(file));
  for (const reading of shipped) if (reading.kind === "skill" && reading.item) reading.item.shipped = true;
  const own = new Map<string, Loaded>();
  /** By path, what was read or found gone since the database last heard. */
  const fresh = new Map<string, Loaded | undefined>();
  let saved = new Map<string, string>();

  function contents(): Pick<Library, "self" | "personas" | "specialists" | "rules" | "skills"> {
    const inUse = new Map<string, Loaded>();
    for (const reading of [...own.values(), ...shipped]) {
      const key = `${reading.kind} ${reading.name}`;
      if (reading.item && !inUse.has(key)) inUse.set(key, reading);
    }
    const all = [...inUse.values()];
    const personas = all.flatMap((one) => (one.kind === "persona" && one.item) || []);
    const self = personas.find(({ id }) => id === "samovar");
    if (!self) throw new SetupError(`personas/samovar.md is missing from ${SHIPPED}. Install Samovar again.`);
    return {
      self,
      personas: personas.filter((persona) => persona !== self),
      specialists: all.flatMap((one) => (one.kind === "specialist" && one.item) || []),
      rules: all.flatMap((one) => (one.kind === "rule" && one.item) || []),
      skills: all.flatMap((one) => (one.kind === "skill" && one.item) || []),
    };
  }

  /** Reads the files that are new or different. */
  function scan(): void {
    const files = withSaved(home, filesUnder(home), saved);
    const gone = new Set(own.keys());
    for (const file of files) {
      gone.delete(file.path);
      const before = own.get(file.path);
      if (before?.stamp === file.stamp) continue;
      const reading = read(file, file.text);
      own.set(file.path, reading.item || !before ? reading : { ...before, stamp: file.stamp });
      fresh.set(file.path, reading);
    }
    for (const path of gone) {
      own.delete(path);
      fresh.set(path, undefined);
    }
    if (fresh.size > 0) Object.assign(library, contents());
  }

  /** Keeps a good text for when the file breaks, and falls back on it when it has. */
  async function note(tx: Db, path: string, reading: Loaded | undefined): Promise<void> {
    const key = LAST_GOOD + relative(home, path);
    if (!reading) return writeValue(tx, key, undefined);
    const lastGood = await readValue(tx, key);
    if (reading.text !== undefined && reading.text !== lastGood) {
      await writeValue(tx, key, reading.text);
      if (reading.kind === "skill") await addFileVersion(tx, reading.name, reading.text, clock.now());
    }
    if (!reading.item && lastGood !== undefined && own.get(path)?.stamp === reading.stamp)
      own.set(path, read(reading, lastGood));
    const outcome = reading.item
      ? "A file was loaded with a warning"
      : own.get(path)?.item
        ? "A file is broken, and its last good version stays in use"
        : "A file was skipped";
    for (const { line, message } of reading.problems) log.warn({ file: `${path}:${line}`, problem: message }, outcome);
  }

  const library: Library = {
    ...contents(),
    skillOf(name, text) {
      const reading = read({ kind: "skill", name, path: "", stamp: "" }, text);
      const folder = library.skills.find((skill) => skill.name === name)?.folder;
      return reading.kind === "skill" && reading.item ? { ...reading.item, folder } : undefined;
    },
    fileOf(skill) {
      const { path, text } =
        [...own.values()].find(({ kind, name, item }) => kind === "skill" && name === skill && item) ?? {};
      return path && text ? { path: relative(home, path), text } : undefined;
    },
    async save(tx, path, text) {
      const file = join(home, path);
      if (peers) {
        if (text === undefined && !own.has(file)) return false;
        await writeSaved(tx, path, text ?? (existsSync(file) ? "" : undefined));
        await peers.tell("library", "", tx);
        saved = await readSaved(tx);
        scan();
        return true;
      }
      if (text === undefined && !existsSync(file)) return false;
      makeFolder(dirname(file));
      if (text === undefined) rmSync(file);
      else writeFileSync(file, text, { mode: PRIVATE.file });
      // Two writes of one size can fall within one tick of the file system's clock.
      const known = own.get(file);
      if (known) known.stamp = "";
      scan();
      return true;
    },
    async refresh(db) {
      if (peers) saved = await readSaved(db);
      scan();
      if (fresh.size === 0) return;
      await db.atomically(async (tx) => {
        for (const [path, reading] of fresh) {
          await note(tx, path, reading);
          if (fresh.get(path) === reading) fresh.delete(path);
        }
      });
      Object.assign(library, contents());
    },
  };
  await library.refresh(db);
  return library;
}
