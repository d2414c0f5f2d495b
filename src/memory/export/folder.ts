import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { dirname, join, resolve, sep } from "node:path";
import { z } from "zod";
import { makeFolder } from "../../core/files.ts";

/** Lists what an export wrote, so that the next one replaces that and nothing else. */
const MANIFEST = ".samovar-export";
const FLUSH_AT = 1 << 16;

/** Without a digest the file was begun, and may have been cut short. */
const Written = z.object({ path: z.string(), digest: z.string().optional() });

export interface Sink {
  write(text: string): void;
  close(): void;
}

export interface Folder {
  open(path: string): Sink;
  put(path: string, text: string): void;
  /** Files that are somebody else's, or were edited since the last export, and so stay as they are. */
  kept: Set<string>;
}

/** Removes the last export, so that what was forgotten since goes too, and never overwrites any other file. */
export async function openFolder(root: string): Promise<Folder> {
  makeFolder(root);
  const manifest = join(root, MANIFEST);
  const kept = new Set<string>();
  const edited = await removeLast(root, manifest);
  const list = (written: z.infer<typeof Written>): void => fs.appendFileSync(manifest, `${JSON.stringify(written)}\n`);
  fs.writeFileSync(manifest, "");
  for (const written of edited) {
    list(written);
    kept.add(written.path);
  }

  function open(path: string): Sink {
    const file = join(root, path);
    makeFolder(dirname(file));
    if (fs.lstatSync(file, { throwIfNoEntry: false })) {
      kept.add(path);
      return { write() {}, close() {} };
    }
    const descriptor = fs.openSync(file, "wx", 0o600);
    const hash = createHash("sha256");
    let pending = "";
    function flush(): void {
      fs.writeFileSync(descriptor, pending);
      hash.update(pending);
      pending = "";
    }
    list({ path });
    return {
      write(text) {
        pending += text;
        if (pending.length >= FLUSH_AT) flush();
      },
      close() {
        flush();
        fs.closeSync(descriptor);
        list({ path, digest: hash.digest("hex") });
      },
    };
  }

  function put(path: string, text: string): void {
    const sink = open(path);
    sink.write(text);
    sink.close();
  }
  return { open, put, kept };
}

/** Gives back the files that have been edited. */
async function removeLast(root: string, manifest: string): Promise<z.infer<typeof Written>[]> {
  // What follows the last line break is empty, or an entry that was cut short.
  const lines = fs.existsSync(manifest) ? fs.readFileSync(manifest, "utf8").split("\n").slice(0, -1) : [];
  const last = new Map(lines.map((line) => Written.parse(JSON.parse(line))).map((written) => [written.path, written]));
  const edited = [];
  for (const written of last.values()) {
    const file = resolve(root, written.path);
    if (!file.startsWith(resolve(root) + sep) || !fs.lstatSync(file, { throwIfNoEntry: false })?.isFile()) continue;
    if (written.digest && written.digest !== (await digestOf(file))) {
      edited.push(written);
      continue;
    }
    fs.rmSync(file);
    // A folder is named after its chat, which may be gone too.
    if (written.path.includes("/") && fs.readdirSync(dirname(file)).length === 0) fs.rmdirSync(dirname(file));
  }
  return edited;
}

async function digestOf(file: string): Promise<string> {
  const hash = createHash("sha256");
  for await (const bytes of fs.createReadStream(file)) hash.update(bytes);
  return hash.digest("hex");
}
