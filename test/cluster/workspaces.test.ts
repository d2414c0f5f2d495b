import { chmodSync, mkdirSync, readdirSync, renameSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { DAY, HOUR } from "../../src/core/clock.ts";
import { NO_LOG } from "../../src/core/log.ts";
import { openPostgres } from "../../src/store/postgres/store.ts";
import { runSandboxed } from "../../src/tools/workspace/sandbox.ts";
import { sharedWorkspaces } from "../../src/tools/workspace/shared.ts";
import { testClock } from "../support/clock.ts";
import { hasSandbox } from "../support/sandbox.ts";
import { writeFiles } from "../support/skills.ts";
import { tempFolder, tempPostgres } from "../support/store.ts";

async function twoWorkers(homes = [tempFolder(), tempFolder()]) {
  const [url, clock] = [tempPostgres(), testClock()];
  const open = async (home) => {
    const store = await openPostgres(url);
    onTestFinished(store.close);
    const onDisk = () => readdirSync(home, { recursive: true }).filter((path) => path.endsWith(".md"));
    return { ...sharedWorkspaces(home, { ...store, clock, log: NO_LOG }), store, onDisk };
  };
  return { clock, here: await open(homes[0]), there: await open(homes[1]) };
}
const pathsIn = async (workspace) => (await workspace.list()).map(({ path }) => path);

it("shows each worker what the other wrote, changed and deleted", async () => {
  const { here, there } = await twoWorkers();
  const [mine, theirs] = [here.open("run"), there.open("run")];
  await Promise.all([mine.write("notes/a.md", "one"), theirs.write("b.bin", Uint8Array.of(0, 255))]);
  expect([await theirs.read("notes/a.md"), [...(await mine.bytes("b.bin"))]]).toEqual(["one", [0, 255]]);
  await theirs.write("notes/a.md", "two");
  expect(await mine.read("notes/a.md")).toBe("two");

  const folder = await mine.folder();
  renameSync(join(folder, "b.bin"), join(folder, "run.sh"));
  chmodSync(join(folder, "run.sh"), 0o755);
  await mine.keep();
  expect(await pathsIn(theirs)).toEqual(["notes/a.md", "run.sh"]);
  expect(statSync(join(await theirs.folder(), "run.sh")).mode & 0o100).toBe(0o100);
  expect([await there.exists("run"), await there.exists("other")]).toEqual([true, false]);
});

it.skipIf(!hasSandbox)("keeps what a command made", async () => {
  const { here, there } = await twoWorkers();
  await there.open("run").write("in.txt", "shout");
  expect(await runSandboxed(here.open("run"), "tr a-z A-Z < in.txt > out.txt")).toMatchObject({ exit: 0 });
  expect(await there.open("run").read("out.txt")).toBe("SHOUT");
});

it("neither stores nor writes through a symlink", async () => {
  const { here, there } = await twoWorkers();
  const [outside, folder] = [tempFolder(), await here.open("run").folder()];
  writeFileSync(join(outside, "secret"), "not yours");
  symlinkSync(outside, join(folder, "out"));
  symlinkSync(join(outside, "secret"), join(folder, "link"));
  mkdirSync(join(folder, "empty"));
  await here.open("run").keep();
  expect(await pathsIn(there.open("run"))).toEqual([]);
  for (const path of ["out/secret", "empty"]) await there.open("run").write(path, "overwritten");
  expect([await here.open("run").read("out/secret"), await here.open("run").read("empty")]).toEqual([
    "overwritten",
    "overwritten",
  ]);
  expect(statSync(join(outside, "secret")).size).toBe("not yours".length);
});

it("removes a workspace and its copies from every worker's disk", async () => {
  const { here, there } = await twoWorkers();
  for (const id of ["run", "run review", "other"]) await here.open(id).write("a.md", id);
  await there.remove("run");
  await expect.poll(here.onDisk).toHaveLength(1);
  expect([await pathsIn(here.open("run review")), await pathsIn(here.open("other"))]).toEqual([[], ["a.md"]]);
});

it.each(["here", "there"])("keeps nothing of files that were being stored when it was removed %s", async (where) => {
  const workers = await twoWorkers();
  const workspace = workers.here.open("run");
  writeFiles(await workspace.folder(), Object.fromEntries(Array.from({ length: 300 }, (_, n) => [`${n}.md`, "text"])));
  const keeping = workspace.keep();
  await expect.poll(() => workers.there.exists("run"), { interval: 1 }).toBe(true);
  await Promise.all([workers[where].remove("run"), keeping]);
  await expect.poll(() => workers.there.exists("run")).toBe(false);
});

it("drops idle copies and a dead worker's, and at last the workspace itself", async () => {
  const home = tempFolder();
  const { here, there, clock } = await twoWorkers([home, home]);
  await here.open("run").write("a.md", "kept");
  await there.open("run").list();
  await here.tidy();
  expect(here.onDisk()).toHaveLength(2);
  await there.store.close();
  await expect.poll(() => here.tidy().then(here.onDisk)).toHaveLength(1);
  clock.jump(2 * HOUR);
  await here.tidy();
  expect(here.onDisk()).toEqual([]);
  await here.sweep(clock.now() - DAY);
  expect(await here.open("run").read("a.md")).toBe("kept");
  await here.sweep(clock.now());
  expect(await pathsIn(here.open("run"))).toEqual([]);
});
