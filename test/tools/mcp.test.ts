import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { mcpCatalogue } from "../../src/tools/mcp/index.ts";
import { mcpFile, readMcpSettings } from "../../src/tools/mcp/settings.ts";
import { ToolError } from "../../src/tools/tool.ts";
import { fakeSite, status } from "../fakes/web.ts";
import { testClock } from "../support/clock.ts";
import { testLog } from "../support/log.ts";

const require = createRequire(import.meta.url);
const EVERYTHING = require.resolve("@modelcontextprotocol/server-everything/dist/index.js");
const FILESYSTEM = require.resolve("@modelcontextprotocol/server-filesystem/dist/index.js");

const node = (...args) => ({ command: process.execPath, args });
const team = { chat: "telegram:-100", team: true };
const { signal } = new AbortController();
const settingsOf = (file) => readMcpSettings(mcpFile.parse(file));
const namesOf = (list) => list.map(({ name }) => name);

function catalogue(file) {
  const clock = testClock();
  const { log, lines } = testLog();
  const mcp = mcpCatalogue(settingsOf(file), { clock, log });
  onTestFinished(mcp.close);
  const named = (name) => mcp.named(team, name, signal);
  const run = async (name, input = {}, use = { signal }) => {
    const tool = await named(name);
    return tool.run(tool.input.parse(input), use);
  };
  return { mcp, clock, lines, named, run, find: (query) => mcp.find(team, query, signal) };
}

/** A server that misbehaves as the name of the called tool says. */
const unruly = (tools) =>
  node(
    "-e",
    `const tools = ${JSON.stringify(tools.map((tool) => ({ inputSchema: { type: "object" }, ...(tool.name ? tool : { name: tool }) })))};
    const say = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
    let deaf = false;
    require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
      const { id, method, params } = JSON.parse(line);
      if (id === undefined || deaf) return;
      if (method === "initialize") return say({ id, result: { protocolVersion: params.protocolVersion,
        capabilities: { tools: { listChanged: true } }, serverInfo: { name: "unruly", version: "1" } } });
      if (method === "tools/list") return say({ id, result: { tools } });
      if (method !== "tools/call" || params.name === "refuse") return say({ id, error: { code: -32601, message: "No." } });
      if (params.name === "crash") process.exit(1);
      if (params.name === "hang") return (deaf = true);
      if (params.name === "grow") {
        tools.push({ name: "grown", inputSchema: { type: "object" } });
        say({ method: "notifications/tools/list_changed" });
      }
      say({ id, result: { content: [{ type: "text", text: params.name + " " + process.pid }] } });
    });`,
  );

/** The reference server would listen on every interface, so it is made to listen on loopback and to tell its port. */
async function everythingOverHttp(port = 0) {
  const onLoopback = `import { Server } from "node:net";
    const { listen } = Server.prototype;
    Server.prototype.listen = function () { return listen.call(this, ${port}, "127.0.0.1", () => process.send(this.address().port)); };`;
  const args = ["--import", `data:text/javascript,${encodeURIComponent(onLoopback)}`, EVERYTHING, "streamableHttp"];
  const child = spawn(process.execPath, args, { env: {}, stdio: ["ignore", "ignore", "ignore", "ipc"] });
  const exited = once(child, "exit");
  const stop = async () => {
    child.kill("SIGKILL");
    await exited;
  };
  onTestFinished(stop);
  return { port: (await once(child, "message"))[0], stop };
}

describe("the reference servers", () => {
  it("finds, checks and calls tools over stdio, with none of our environment", async () => {
    vi.stubEnv("OPENAI_API_KEY", "sk-ours-alone");
    onTestFinished(() => vi.unstubAllEnvs());
    const { find, named, run } = catalogue({ all: { ...node(EVERYTHING, "stdio"), env: { GIVEN: 7 } } });

    const [sum] = (await find("sum of two numbers")).tools;
    expect(sum.name).toBe("all__get-sum");
    expect(sum.nature({})).toEqual({ risk: "dangerous", reach: "outside", idempotent: false, reversible: false });
    expect(sum.input.safeParse({ a: 1 }).error.message).toContain("required property");
    expect(sum.input.safeParse({ a: 1, b: "2" }).error.message).toContain("#/b");
    expect(await run(sum.name, { a: 1, b: 2 })).toMatchObject({ text: expect.stringContaining("3"), outside: true });

    const env = JSON.parse((await run("all__get-env")).text);
    expect(env).toMatchObject({ GIVEN: "7", PATH: process.env.PATH });
    expect(env).not.toHaveProperty("OPENAI_API_KEY");
    expect((await run("all__get-tiny-image")).text).toContain("[image/png, not shown]");
    expect(await named("all__nothing")).toBeUndefined();
    expect((await find("zebra")).tools).toEqual([]);
  });

  it("works on files at the risk that the owner set", async () => {
    const folder = realpathSync(mkdtempSync(join(tmpdir(), "samovar-mcp-")));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const tools = { read_text_file: "read", write_file: "write", move_file: "off", misspelt: "off" };
    const { find, named, run, lines } = catalogue({ files: { ...node(FILESYSTEM, folder), contained: true, tools } });

    const path = join(folder, "tea.txt");
    await run("files__write_file", { path, content: "Sencha" });
    expect(readFileSync(path, "utf8")).toBe("Sencha");
    expect((await run("files__read_text_file", { path })).text).toBe("Sencha");
    expect(await run("files__read_text_file", { path: `${path}.gone` })).toMatchObject({ failed: true, outside: true });
    expect((await named("files__read_text_file")).nature({})).toMatchObject({ reach: "run", idempotent: true });
    expect((await named("files__write_file")).nature({})).toMatchObject({ reach: "outside", idempotent: false });
    expect(await named("files__move_file")).toBeUndefined();
    expect(lines.join()).toContain("misspelt");

    const listing = await find(" Files ");
    expect(listing.tools).toHaveLength(6);
    expect(listing.more).toContain("files__search_files");
    expect((await find("files__search_files")).tools[0].name).toBe("files__search_files");
    expect((await find("create a directory")).tools[0].name).toBe("files__create_directory");
  });

  it("calls over streamable HTTP, and outlasts the server's restart", async () => {
    const server = await everythingOverHttp();
    const { run, find, clock } = catalogue({ remote: { type: "http", url: `http://127.0.0.1:${server.port}/mcp` } });
    expect((await run("remote__echo", { message: "one" })).text).toBe("Echo: one");

    await server.stop();
    await expect(run("remote__echo", { message: "lost" })).rejects.toBeInstanceOf(ToolError);
    expect(await find("echo")).toMatchObject({ tools: [], down: ["remote"] });

    await everythingOverHttp(server.port);
    clock.jump(60_000);
    expect((await run("remote__echo", { message: "two" })).text).toBe("Echo: two");
  });
});

describe("a server that misbehaves", () => {
  it("costs only its own tools, is left alone for a while, and leaks no key to the log", async () => {
    const site = await fakeSite({ "/mcp": (response, { headers }) => status(500, headers.authorization)(response) });
    const { find, named, clock, lines } = catalogue({
      missing: { command: join(tmpdir(), "samovar-no-such-command") },
      exits: { ...node("-e", "console.error('Bad key', process.env.API_KEY)"), env: { API_KEY: "hush-hush-1" } },
      refuses: { url: `${site.url}/mcp`, headers: { Authorization: "Bearer hush-hush-2" } },
      good: unruly(["brew"]),
    });
    const { tools, down } = await find("brew");
    expect([namesOf(tools), down]).toEqual([["good__brew"], ["missing", "exits", "refuses"]]);
    expect(await named("refuses__brew")).toBeUndefined();
    expect(site.requests).toMatchObject([{ headers: { authorization: "Bearer hush-hush-2" } }]);
    clock.jump(5000);
    await find("refuses");
    expect(site.requests).toHaveLength(2);
    expect(lines.join()).toContain("Bad key [secret]");
    expect(lines.join()).toContain("ENOENT");
    expect(lines.join()).not.toContain("hush");
  });

  it("holds up one search, and no more, by never starting", async () => {
    const { mcp, find, clock } = catalogue({ mute: node("-e", "process.stdin.resume()"), good: unruly(["brew"]) });
    await find("good");
    const first = find("brew");
    await expect(mcp.find(team, "mute", AbortSignal.timeout(50))).rejects.toThrow("timeout");
    await find("good");
    clock.jump(10_000);
    expect(await first).toMatchObject({ tools: [{ name: "good__brew" }], down: ["mute"] });
    const before = Date.now();
    expect((await find("brew")).down).toEqual(["mute"]);
    expect(Date.now() - before).toBeLessThan(5000);
  });

  it("leaves a call's outcome unknown by crashing or hanging, and is started again", async () => {
    const { mcp, run, clock } = catalogue({ odd: unruly(["brew", "crash", "hang", "refuse"]) });
    const pids = [];
    const brew = async () => pids.push(Number((await run("odd__brew")).text.split(" ")[1]));
    await brew();
    await brew();
    expect(await run("odd__refuse")).toMatchObject({ failed: true, outside: true });

    const crash = await run("odd__crash").catch((error) => error);
    expect(crash).not.toBeInstanceOf(ToolError);
    expect(crash.message).toContain("did not answer the call (connection closed)");
    await brew();

    const hang = await run("odd__hang", {}, { signal: AbortSignal.timeout(500) }).catch((error) => error);
    expect(hang.name).toBe("TimeoutError");
    const again = brew();
    await clock.sleep(20);
    clock.jump(5000);
    await again;
    expect(new Set(pids).size).toBe(3);

    await mcp.close();
    for (const pid of pids) expect(() => process.kill(pid, 0)).toThrow("ESRCH");
    await expect(run("odd__brew")).rejects.toBeInstanceOf(ToolError);
  });

  it("gets safe, distinct names, and may change its list", async () => {
    const own = ["a.b", "a/b", "a-b", "茶", `${"x".repeat(70)}1`, `${"x".repeat(70)}2`];
    const { find, run } = catalogue({ "我的 server": unruly(own), a: unruly(["grow", "b__c"]), a__b: unruly(["c"]) });
    const all = await find("");
    const names = [...namesOf(all.tools), ...all.more];
    expect(new Set(names).size).toBe(9);
    expect(names.filter((name) => !/^[\w-]{1,64}$/.test(name))).toEqual([]);
    const called = await Promise.all(names.map(async (name) => (await run(name)).text.split(" ")[0]));
    expect(called).toEqual([...own, "grow", "b__c", "c"]);
    expect((await run("a__grown")).text).toContain("grown");
  });

  it("cannot swell a request with its schemas, or skip the check with a broken one", async () => {
    const taking = (name, value) => ({ name, inputSchema: { type: "object", properties: { value } } });
    const choices = (count) => ({ enum: Array.from({ length: count }, (_, n) => `choice-${n}`) });
    const { find, named } = catalogue({
      big: unruly([
        taking("one", choices(300)),
        taking("two", choices(300)),
        taking("vast", choices(2000)),
        taking("wordy", { type: "string", description: "word ".repeat(2000) }),
        taking("broken", { $ref: "#/nowhere" }),
      ]),
    });
    const { tools, more } = await find("big");
    expect([namesOf(tools), more]).toEqual([["big__one", "big__wordy", "big__broken"], ["big__two"]]);
    expect(tools[1].parameters).toEqual({ type: "object", properties: { value: { type: "string" } } });
    expect((await named("big__broken")).input.safeParse({ value: 1 }).error.message).toContain("schema is broken");
  });
});

describe("grants and settings", () => {
  it("grants by chat and specialist, without connecting", async () => {
    const site = await fakeSite();
    const { url } = site;
    const { mcp } = catalogue({
      shared: { url, description: "For all" },
      listed: { url, chats: ["Slack:C0AB"], specialists: ["coder"] },
      expert: { url, chats: [], specialists: ["Coder"] },
      off: { url, disabled: true },
    });
    const guest = { chat: "telegram:-5", team: false };
    const invited = { chat: "slack:C0AB", team: false };
    expect(mcp.servers(team)).toEqual([{ name: "shared", description: "For all" }]);
    expect(mcp.servers(guest)).toEqual([]);
    expect([mcp.configured, catalogue(undefined).mcp.configured]).toEqual([true, false]);
    expect(namesOf(mcp.servers(invited))).toEqual(["listed"]);
    expect(namesOf(mcp.servers({ ...team, specialist: "coder" }))).toEqual(["expert"]);
    expect(namesOf(mcp.servers({ ...invited, specialist: "coder" }))).toEqual(["listed"]);
    expect(mcp.servers({ ...guest, specialist: "coder" })).toEqual([]);
    expect(mcp.servers({ ...team, specialist: "writer" })).toEqual([]);
    expect(await mcp.find(guest, "shared", signal)).toEqual({ tools: [], more: [], down: [] });
    expect(await mcp.named(guest, "shared__any", signal)).toBeUndefined();
    expect(site.requests).toEqual([]);
  });

  it("tells keys from ordinary values", () => {
    const { secrets } = settingsOf({
      local: {
        command: "server",
        args: ["/srv/documents", "--token", "first", "--api-key=second", "postgres://me:third@localhost/db"],
        env: { MODE: "production", GITHUB_TOKEN: "fourth", PATH: "/usr/local/bin" },
      },
      remote: {
        url: "http://localhost/0123456789abcdef01234/mcp?key=fifth&view=everything",
        headers: { Authorization: "Bearer sixth", Accept: "application/json" },
      },
    });
    expect(secrets.sort()).toEqual(["0123456789abcdef01234", "fifth", "first", "fourth", "second", "sixth", "third"]);
  });

  const url = "http://localhost/mcp";
  it.each([
    [{}, "has no address"],
    [{ command: "server", url }, "both"],
    [{ url: "localhost:3000" }, "not http or https"],
    [{ url, type: "sse" }, "streamable HTTP"],
    [{ url: "http://me:word@localhost" }, "Authorization header"],
    [{ url, headers: { key: "a\nb" } }, "HTTP does not allow"],
    [{ url, env: { KEY: "a" } }, "only go with a command"],
    [{ url, chat: ["slack:C0AB"] }, "Unrecognized key"],
    [{ url, chats: [-100] }, "telegram:-1001"],
    [{ url, timeout: 60_000 }, "in seconds"],
  ])("refuses %j", (entry, message) => {
    expect(() => settingsOf({ one: entry })).toThrow(message);
  });
});
