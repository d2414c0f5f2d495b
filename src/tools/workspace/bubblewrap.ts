import { lchown } from "node:fs/promises";
import type { CommandLimits } from "./limits.ts";
import { mounts, NODE_FOLDER, type View, WORKSPACE } from "./mounts.ts";
import { walk } from "./tree.ts";

const NOBODY = 65534;
const OPEN_FILES = 1024;

/** Bubblewrap writes the id of the sandbox's first process here. */
export const INFO_FD = 3;
/** The sandbox says here that it stands, and waits for a line in answer before it starts the command. */
export const GATE_FD = 4;

// The gate tells a sandbox that failed from a command that failed. It also covers the moments of set-up before
// --die-with-parent holds: if the bot has died by then, no answer comes.
const PRELUDE = [
  `cd ${WORKSPACE}`,
  "echo 1000 >/proc/self/oom_score_adj",
  `echo >&${GATE_FD}`,
  `read -r go <&${GATE_FD}`,
  `exec nice /bin/sh -c -- "$1" ${GATE_FD}>&- 2>&1`,
].join(" && ");

const ENVIRONMENT = { PATH: `${NODE_FOLDER}:/usr/bin:/bin`, HOME: "/tmp", LANG: "C.UTF-8" };

const AS_USER = { options: ["--unshare-user", "--disable-userns"], wrapper: [] };

// Root is exempt from the process limit even in a user namespace, and could leave set-uid programs behind, so the
// command becomes `nobody`. Its own user namespace gives it a process count of its own; as that namespace maps no
// user, the command has no capability in it and cannot make another.
const AS_ROOT = {
  options: ["--cap-drop", "ALL", "--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"],
  wrapper: [
    ...["setpriv", `--reuid=${NOBODY}`, `--regid=${NOBODY}`, "--clear-groups", "--inh-caps=-all"],
    ...["unshare", "--user"],
  ],
};

const isRoot = () => process.getuid?.() === 0;

/** Lets the command change the workspace, where it runs as another user than the bot. */
export async function handOver(folder: string): Promise<void> {
  if (!isRoot()) return;
  await lchown(folder, NOBODY, NOBODY);
  await walk(folder, ({ at, stats }) => stats.uid !== NOBODY && lchown(at, NOBODY, NOBODY));
}

export async function bubblewrapArguments(
  folder: string,
  command: string,
  limits: CommandLimits & View,
): Promise<string[]> {
  const { options, wrapper } = isRoot() ? AS_ROOT : AS_USER;
  return [
    ...options,
    ...["--unshare-net", "--unshare-pid", "--unshare-ipc", "--unshare-uts", "--unshare-cgroup-try"],
    ...["--hostname", "sandbox", "--die-with-parent", "--new-session", "--info-fd", String(INFO_FD)],
    "--clearenv",
    ...Object.entries(ENVIRONMENT).flatMap(([name, value]) => ["--setenv", name, value]),
    ...(await mounts(folder, limits.tmpBytes, limits)),
    ...["--chdir", "/", "--"],
    ...wrapper,
    // The data limit and not the address-space limit: V8 reserves gigabytes of addresses that it never uses.
    ...["prlimit", `--data=${limits.memoryBytes}`, `--nproc=${limits.processes}`, `--fsize=${limits.fileBytes}`],
    ...[`--nofile=${OPEN_FILES}`, "--core=0", "--"],
    ...["/bin/sh", "-c", PRELUDE, "sh", command],
  ];
}
