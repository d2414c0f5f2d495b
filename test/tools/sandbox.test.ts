import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmod, mkdir, mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { afterEach, beforeAll, beforeEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { MIB } from "../../src/core/bytes.ts";
import { ToolError } from "../../src/tools/tool.ts";
import { runSandboxed } from "../../src/tools/workspace/sandbox.ts";
import { workspaceTools } from "../../src/tools/workspace/tools.ts";
import { workspaces } from "../../src/tools/workspace/workspace.ts";
import { hasSandbox } from "../support/sandbox.ts";

let top: string;
let workspace: ReturnType<ReturnType<typeof workspaces>["open"]>;

const run = (command, options = {}) => runSandboxed(workspace, command, { timeMs: 8000, ...options });
const appears = (path) => vi.waitFor(() => workspace.read(path), { timeout: 8000, interval: 10 });
const TICK = "for i in $(seq 500); do echo >>ticks; sleep 0.01; done";
const FORK = "for i in $(seq 40); do sleep 5 & echo forked; done";

async function expectNoMoreTicks() {
  const ticks = await workspace.read("ticks");
  await sleep(120);
  expect(await workspace.read("ticks")).toBe(ticks);
}

/** A process of its own that has `workspace` and `runSandboxed`. */
function bot(script) {
  const source = (name) => JSON.stringify(new URL(`../../src/tools/workspace/${name}.ts`, import.meta.url).href);
  const program = `
    import { runSandboxed } from ${source("sandbox")};
    import { workspaces } from ${source("workspace")};
    const all = workspaces(${JSON.stringify(join(top, "data/workspaces"))});
    const workspace = all.open("run");
    ${script}`;
  const child = spawn(process.execPath, ["--import", "tsx", "--input-type=module", "-e", program], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  return child;
}

describe.runIf(hasSandbox)("the sandbox", () => {
  async function setUp() {
    top = await mkdtemp(join(tmpdir(), "samovar-sandbox-"));
    // Open to all, so that only the sandbox stands between a command and these files.
    await chmod(top, 0o777);
    workspace = workspaces(join(top, "data/workspaces")).open("run");
  }
  const tearDown = () => rm(top, { recursive: true, force: true });

  beforeAll(async () => {
    await setUp();
    const outcome = await run("true").finally(tearDown);
    if (!outcome.ran) throw new Error(`These tests need a working bubblewrap. ${outcome.why}`);
  });
  beforeEach(setUp);
  afterEach(async () => {
    vi.unstubAllEnvs();
    vi.restoreAllMocks();
    await tearDown();
  });

  it("runs a command on the workspace's files, and only those last", async () => {
    await workspace.write("in/a.txt", "one\n");
    expect(await run("echo two >>in/a.txt; echo x >/tmp/x; echo out; echo err >&2; exit 3")).toEqual({
      ran: true,
      exit: 3,
      output: "out\nerr\n",
    });
    expect(await workspace.read("in/a.txt")).toBe("one\ntwo\n");
    const writable = "for d in / /dev /usr/bin /usr/lib /etc /opt/node/bin; do test -w $d && echo $d; done";
    expect((await run(`test -e /tmp/x && echo kept; ${writable}`)).output).toBe("");
  });

  it("runs node --test under the usual limits", async () => {
    const test = (sum) => `require("node:test")("adds", () => require("node:assert").equal(1 + 1, ${sum}));`;
    await workspace.write("sum.test.js", test(3));
    expect(await run("node --test")).toMatchObject({ exit: 1, output: expect.stringContaining("fail 1") });
    await workspace.write("sum.test.js", test(2));
    expect(await run("node --test")).toMatchObject({ exit: 0, output: expect.stringContaining("pass 1") });
  });

  it("passes on no environment and no privilege", async () => {
    vi.stubEnv("OPENAI_API_KEY", "hush");
    const { output } = await run("env; cat /proc/*/environ; grep CapEff /proc/self/status; unshare -U echo nested");
    expect(output).toContain("HOME=/tmp");
    expect(output).toMatch(/CapEff:\s0{16}/);
    expect(output).not.toMatch(/hush|nested/);
  });

  it("cannot reach a server on this machine", async () => {
    const server = createServer((_, response) => response.end("hello")).listen(0, "127.0.0.1");
    onTestFinished(() => void server.close());
    await once(server, "listening");
    const { port } = server.address();
    expect(await (await fetch(`http://127.0.0.1:${port}`)).text()).toBe("hello");
    const { output } = await run(`node -e 'net.connect(${port}, "127.0.0.1").on("error", (e) => console.log(e.code))'`);
    expect(output).toBe("ECONNREFUSED\n");
  });

  it("hides the data folder, the home folder and .env, even inside a folder that it shows", async () => {
    for (const name of ["data", "home", "app"]) await mkdir(join(top, name));
    for (const name of ["data/db", "home/key", "app/.env", "token"]) await writeFile(join(top, name), "hush");
    await writeFile(join(top, "plain"), "shown");
    vi.stubEnv("HOME", join(top, "home"));
    vi.spyOn(process, "cwd").mockReturnValue(join(top, "app"));
    const command = `for f in plain data/db home/key app/.env token; do cat ${top}/$f; done 2>/dev/null`;
    expect((await run(command)).output).toBe("");
    expect((await run(command, { readable: [top], hidden: [join(top, "token")] })).output).toBe("shown");
  });

  it("cannot lead the bot outside by swapping a folder for a symlink", async () => {
    const outside = join(top, "outside");
    await mkdir(outside);
    await writeFile(join(outside, "secret"), "hush");
    await workspace.write("real/secret", "mine");
    await workspace.write(
      "swap.js",
      `const fs = require("fs");
       fs.symlinkSync(${JSON.stringify(outside)}, "link");
       fs.writeFileSync("ready", "");
       for (const end = Date.now() + 5000; Date.now() < end; )
         for (const name of ["real", "link"])
           try { fs.renameSync(name, "door"); fs.renameSync("door", name); }
           catch { try { fs.renameSync("door", "aside" + Math.random()); } catch {} }`,
    );
    const stop = new AbortController();
    const swapping = run("node swap.js", { signal: stop.signal });
    await appears("ready");
    const seen = new Set();
    for (let i = 0; i < 100; i++) seen.add(await workspace.read("door/secret").catch(() => "refused"));
    for (let i = 0; i < 15; i++) await workspace.write("door/planted", "x").catch(() => {});
    stop.abort();
    expect(await swapping).toMatchObject({ stoppedBy: "signal" });
    expect(seen).not.toContain("hush");
    expect(await readdir(outside)).toEqual(["secret"]);
    expect(await readFile(join(outside, "secret"), "utf8")).toBe("hush");
  });

  it("leaves nothing running, whether the command ends or its time does", async () => {
    const daemon = `setsid sh -c '${TICK}' >/dev/null 2>&1 & until test -e ticks; do sleep 0.01; done`;
    expect(await run(daemon)).toMatchObject({ exit: 0 });
    await expectNoMoreTicks();
    expect(await run(`${daemon}; sleep 5`, { timeMs: 400 })).toMatchObject({ exit: 137, stoppedBy: "time" });
    await expectNoMoreTicks();
  });

  it("dies with the bot", async () => {
    const child = bot(`await runSandboxed(workspace, ${JSON.stringify(TICK)});`);
    await appears("ticks");
    child.kill("SIGKILL");
    await once(child, "exit");
    await sleep(100);
    await expectNoMoreTicks();
  });

  it("limits the memory of one process, and of all together", async () => {
    const hold = (mib) => `dd if=/dev/zero bs=${mib}M count=1 | sleep`;
    const limit = { memoryBytes: 32 * MIB };
    expect((await run(`${hold(48)} 0.1`, limit)).output).toContain("memory exhausted");
    expect(await run(`for i in 1 2 3; do ${hold(20)} 5 & done; wait`, limit)).toMatchObject({ stoppedBy: "memory" });
  });

  it("limits processes", async () => {
    const { output } = await run(FORK, { processes: 12 });
    expect(output.match(/forked/g).length).toBeLessThan(12);
  });

  it("limits a file and /tmp", async () => {
    await run("head -c 2M /dev/zero >big", { fileBytes: MIB });
    expect(await workspace.list()).toEqual([{ path: "big", bytes: MIB }]);
    const { output } = await run("for d in /tmp /dev/shm; do head -c 2M /dev/zero >$d/x; done", { tmpBytes: MIB });
    expect(output.match(/No space left/g)).toHaveLength(2);
  });

  it("stops a command that overfills the workspace, and then allows only deleting", async () => {
    const limit = { diskBytes: MIB, entries: 20 };
    const fill = "head -c 2M /dev/zero >a";
    expect(await run(`${fill}; sleep 5`, limit)).toMatchObject({ stoppedBy: "disk" });
    expect((await run("echo more >>a", limit)).exit).not.toBe(0);
    expect(await run("rm a", limit)).toEqual({ ran: true, exit: 0, output: "" });
    const unlisted = "exec 5>a; rm a; head -c 2M /dev/zero >&5; sleep 5";
    expect(await run(unlisted, limit)).toMatchObject({ stoppedBy: "disk" });
    expect(await run("touch $(seq 30)", limit)).toMatchObject({ exit: 137, stoppedBy: "disk" });
  });

  it("keeps the start and end of long output, and stops a flood", async () => {
    const { output } = await run("seq 20000", { keptBytes: 24 });
    expect(output).toBe("1\n2\n3\n4\n5\n6\n\n[… 108870 bytes left out …]\n19999\n20000\n");
    expect(await run("seq 500000; sleep 5", { outputBytes: MIB })).toMatchObject({ stoppedBy: "output" });
  });

  it("holds for an ordinary user too", async () => {
    const child = bot(`
      if (process.getuid() === 0) {
        process.chdir("/");
        process.setgroups([]);
        process.setgid(65534);
        process.setuid(65534);
      }
      const run = (command, limits) => runSandboxed(workspace, command, { timeMs: 5000, ...limits });
      const results = {
        node: await run("node -p 1+1; unshare -U echo nested 2>/dev/null; test -w / -o -w /dev && echo writable"),
        forks: await run(${JSON.stringify(FORK)}, { processes: 12 }),
        memory: await run("for i in 1 2 3; do dd if=/dev/zero bs=20M count=1 | sleep 4 & done; wait", { memoryBytes: ${32 * MIB} }),
        locked: await run("mkdir d; exec 5>d/a; chmod 0 d .; head -c 2M /dev/zero >&5; sleep 4", { diskBytes: ${MIB} }),
      };
      await all.remove("run");
      console.log(JSON.stringify(results));`);
    const { node, forks, memory, locked } = JSON.parse(await text(child.stdout));
    expect(node).toMatchObject({ output: "2\n" });
    expect(forks.output.match(/forked/g).length).toBeLessThan(12);
    expect([memory.stoppedBy, locked.stoppedBy]).toEqual(["memory", "disk"]);
    expect(await readdir(join(top, "data/workspaces"))).toEqual([]);
  });

  it("runs nothing where bubblewrap is missing or refused, and says what to do", async () => {
    vi.stubEnv("PATH", top);
    expect(await run("touch ran")).toEqual({ ran: false, why: expect.stringContaining("apt install bubblewrap") });
    await writeFile(join(top, "bwrap"), "#!/bin/sh\necho 'bwrap: No permissions' >&2; exit 1", { mode: 0o755 });
    expect((await run("touch ran")).why).toMatch(/Nothing was run.*No permissions.*user namespaces/);
    expect(await workspace.list()).toEqual([]);
  });

  it("runs nothing for a run that was stopped", async () => {
    expect(await run("touch ran", { signal: AbortSignal.abort() })).toMatchObject({ ran: false });
    expect(await workspace.list()).toEqual([]);
  });

  it("comes back when it is stopped in the middle of setting up", async () => {
    for (const timeMs of [0, 1, 2, 3, 4, 6, 8, 12]) expect((await run("sleep 5", { timeMs })).exit).not.toBe(0);
  });

  it("is a tool whose failures are known ones", async () => {
    const call = (command, limits = {}) =>
      workspaceTools(limits)
        .find((tool) => tool.name === "run")
        .run({ command }, { workspace, signal: new AbortController().signal });
    expect(await call("echo hi")).toEqual({ text: "Exit status 0.\nhi", failed: false, outside: true });
    expect(await call("exit 2")).toMatchObject({ text: "Exit status 2.", failed: true });
    expect(await call("sleep 5", { timeMs: 400 })).toMatchObject({
      text: "Stopped: it ran longer than 0.4 s.",
      failed: true,
    });
    for (const command of [" ", "a\0b", "x".repeat(200_000)]) await expect(call(command)).rejects.toThrow(ToolError);
  });
});
