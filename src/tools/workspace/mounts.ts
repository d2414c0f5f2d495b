import { lstat, readlink, realpath, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, resolve } from "node:path";

export const WORKSPACE = "/workspace";
export const NODE_FOLDER = "/opt/node/bin";

/** Not the whole of /usr: applications and their secrets often live in /usr/src or /usr/local. */
const SYSTEM = [
  ...["bin", "lib", "lib32", "lib64"].flatMap((name) => [`/usr/${name}`, `/${name}`]),
  ...["/usr/libexec", "/usr/include", "/usr/share", "/etc/alternatives", "/etc/ld.so.cache"],
];

export interface View {
  /** More folders to show, read-only. */
  readable?: string[];
  /** More files and folders to cover, should they lie in one that is shown. */
  hidden?: string[];
}

const isWithin = (path: string, folder: string) => path === folder || path.startsWith(`${folder}/`);

/** Bubblewrap's arguments for all that a command can see. Later mounts lie on top of earlier ones. */
export async function mounts(
  folder: string,
  tmpBytes: number,
  { readable = [], hidden = [] }: View,
): Promise<string[]> {
  const scratch = (path: string) => ["--perms", "1777", "--size", String(tmpBytes), "--tmpfs", path];
  const args = ["--proc", "/proc", "--dev", "/dev", ...scratch("/dev/shm"), ...scratch("/tmp")];
  // A folder that bubblewrap makes only on the way to a mount is closed to other users, such as `nobody`.
  const show = (from: string, to: string) => args.push("--dir", dirname(to), "--ro-bind", from, to);

  const dataFolder = dirname(dirname(folder));
  const secrets = await existing([dataFolder, dirname(folder), homedir(), process.cwd(), resolve(".env"), ...hidden]);
  for (const path of [...SYSTEM, ...readable]) {
    const stats = await lstat(path).catch(() => undefined);
    if (!stats) continue;
    if (stats.isSymbolicLink()) {
      args.push("--symlink", await readlink(path), path);
      continue;
    }
    show(path, path);
    const real = await realpath(path);
    const inside = secrets.filter((secret) => isWithin(secret, real));
    for (const secret of inside) {
      if (inside.some((other) => other !== secret && isWithin(secret, other))) continue;
      const place = path + secret.slice(real.length);
      if ((await stat(secret)).isDirectory()) args.push("--tmpfs", place, "--remount-ro", place);
      else args.push("--ro-bind", "/dev/null", place);
    }
  }
  // The program alone, and nothing that lies beside it.
  show(process.execPath, `${NODE_FOLDER}/node`);
  // / and /dev are in memory with no size limit.
  return [...args, "--bind", folder, WORKSPACE, "--remount-ro", "/dev", "--remount-ro", "/"];
}

async function existing(paths: string[]): Promise<string[]> {
  const real = await Promise.all(paths.map((path) => realpath(path).catch(() => undefined)));
  return [...new Set(real)].filter((path) => path !== undefined);
}
