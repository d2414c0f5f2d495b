import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { chmod, mkdir, mkdtemp, readdir, readFile, rm, stat, symlink, utimes, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterEach, beforeEach, describe, expect, it } from "vitest";
import { ToolError } from "../../src/tools/tool.ts";
import { PAGE_LENGTH, workspaceTools } from "../../src/tools/workspace/tools.ts";
import { workspaces } from "../../src/tools/workspace/workspace.ts";

let top: string;
let root: string;
let outside: string;

beforeEach(async () => {
  top = await mkdtemp(join(tmpdir(), "samovar-workspace-"));
  root = join(top, "workspaces");
  outside = join(top, "outside");
  await mkdir(outside);
  await writeFile(join(outside, "secret"), "hush");
});
afterEach(() => rm(top, { recursive: true, force: true }));

async function expectRefusal(work, words) {
  await expect(work).rejects.toThrow(ToolError);
  await expect(work).rejects.toThrow(words);
}

describe("a workspace", () => {
  it("touches no disk until it is used, and keeps any two ids apart", async () => {
    const ids = ["", "..", "../outside", "a/b", "A/B", "\0", "x".repeat(5000)];
    const all = ids.map((id) => workspaces(root).open(id));
    expect(existsSync(root)).toBe(false);
    const folders = await Promise.all(all.map((workspace) => workspace.folder()));
    expect(new Set(folders).size).toBe(ids.length);
    expect(new Set(folders.map(dirname))).toEqual(new Set([root]));
  });

  it("writes, replaces, reads and lists, also after a restart", async () => {
    const workspace = workspaces(root).open("run");
    await workspace.write("notes/план.md", "a first draft");
    await workspace.write("./notes/../notes/план.md", "чай");
    await workspace.write("a.bin", new Uint8Array([1, 2]));
    const again = workspaces(root).open("run");
    expect(await again.read("notes/план.md")).toBe("чай");
    expect(await again.list()).toEqual([
      { path: "a.bin", bytes: 2 },
      { path: "notes/план.md", bytes: 6 },
    ]);
  });

  it("keeps a script executable when it is replaced", async () => {
    const workspace = workspaces(root).open("run");
    await workspace.write("go.sh", "one");
    const script = join(await workspace.folder(), "go.sh");
    await chmod(script, 0o700);
    await workspace.write("go.sh", "two");
    expect((await stat(script)).mode & 0o777).toBe(0o700);
  });

  it("says why a file cannot be read", async () => {
    const workspace = workspaces(root, { readBytes: 10 }).open("run");
    await workspace.write("nul", "a\0b");
    await workspace.write("latin", new Uint8Array([0xe9, 0x41]));
    await workspace.write("in/huge", "x".repeat(11));
    await expectRefusal(workspace.read("no/such"), "does not exist");
    await expectRefusal(workspace.read("nul"), "binary");
    await expectRefusal(workspace.read("latin"), "binary");
    await expectRefusal(workspace.read("in/huge"), "too large");
    await expectRefusal(workspace.read("in"), "folder");
  });

  it("cannot be left by path", async () => {
    const workspace = workspaces(root).open("run");
    for (const path of ["../../outside/secret", "a/../../../outside/secret", join(outside, "secret")]) {
      await expectRefusal(workspace.read(path), "outside the workspace");
      await expectRefusal(workspace.write(path, "x"), "outside the workspace");
    }
    await expectRefusal(workspace.write("a\0b", "x"), "NUL");
    await expectRefusal(workspace.write("x".repeat(300), "x"), "too long");
    await expectRefusal(workspace.write(".", "x"), "folder");
    expect(await workspace.list()).toEqual([]);
  });

  it("follows no symlink and waits on no FIFO", async () => {
    const all = workspaces(root);
    const workspace = all.open("run");
    const folder = await workspace.folder();
    await symlink(outside, join(folder, "door"));
    await symlink(join(outside, "secret"), join(folder, "link"));
    await symlink(join(outside, "new"), join(folder, "dangling"));
    execFileSync("mkfifo", [join(folder, "fifo")]);
    for (const path of ["door/secret", "door/new/file", "link", "dangling", "fifo"]) {
      await expectRefusal(workspace.read(path), "symlink");
      await expectRefusal(workspace.write(path, "x"), "symlink");
    }
    expect(await workspace.list()).toEqual([]);
    await all.remove("run");
    expect(existsSync(folder)).toBe(false);
    expect(await readdir(outside)).toEqual(["secret"]);
    expect(await readFile(join(outside, "secret"), "utf8")).toBe("hush");
  });

  it("holds its limits, also against writes side by side", async () => {
    const workspace = workspaces(root, { fileBytes: 50_000, diskBytes: 100_000, entries: 3 }).open("run");
    await expectRefusal(workspace.write("big", "x".repeat(50_001)), "too large");
    const writes = await Promise.allSettled(["a", "b", "c"].map((name) => workspace.write(name, "x".repeat(40_000))));
    expect(writes.map((write) => write.status)).toEqual(["fulfilled", "fulfilled", "rejected"]);
    await workspace.write("a", "y".repeat(40_000));
    await workspace.write("c", "");
    await expectRefusal(workspace.write("d", ""), "does not fit");
  });

  it("is swept once it has lain unused, and nothing else is", async () => {
    const all = workspaces(root);
    await all.sweep(Date.now());
    await all.remove("never used");
    await all.open("old").write("deep/file", "x");
    await all.open("used").write("file", "x");
    await mkdir(join(root, "other"));
    for (const name of await readdir(root)) await utimes(join(root, name), 1, 1);
    await all.open("used").read("file");
    await all.sweep(Date.now() - 60_000);
    expect(await readdir(root)).toHaveLength(2);
    expect(await all.open("used").read("file")).toBe("x");
    expect(await all.open("old").list()).toEqual([]);
  });
});

describe("the file tools", () => {
  const call = (name, input) =>
    workspaceTools()
      .find((tool) => tool.name === name)
      .run(input, { workspace: workspaces(root).open("run") });

  it("page through a file without splitting a character", async () => {
    const text = `${"a".repeat(PAGE_LENGTH - 1)}🫖${"b".repeat(PAGE_LENGTH)}`;
    await call("write_file", { path: "long.txt", text });
    expect(await call("read_file", { path: "long.txt" })).toEqual({
      text: `long.txt, page 1 of 3\n${"a".repeat(PAGE_LENGTH - 1)}`,
      outside: true,
    });
    const pages = await Promise.all([1, 2, 3].map((page) => call("read_file", { path: "long.txt", page })));
    expect(pages.map((page) => page.text.split("\n")[1]).join("")).toBe(text);
    for (const page of [0, 1.5, 4]) await expectRefusal(call("read_file", { path: "long.txt", page }), "1 to 3");
  });

  it("list a folder", async () => {
    expect((await call("read_file", { path: "." })).text).toContain("No files.");
    await call("write_file", { path: "src/a.js", text: "12" });
    await call("write_file", { path: "src.md", text: "" });
    expect((await call("read_file", { path: "." })).text).toContain("src.md (0 bytes)\nsrc/a.js (2 bytes)");
    expect((await call("read_file", { path: "src/" })).text).toBe("src/, page 1 of 1\nsrc/a.js (2 bytes)");
    await expectRefusal(call("read_file", { path: "lib" }), "does not exist");
  });
});
