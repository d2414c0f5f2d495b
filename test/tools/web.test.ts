import { brotliCompressSync, gzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { ToolError } from "../../src/tools/tool.ts";
import { isPublic } from "../../src/tools/web/address.ts";
import { fetchPage, webTools } from "../../src/tools/web/index.ts";
import { readWebSettings, webFile } from "../../src/tools/web/settings.ts";
import { fakeSite, json, redirect, send, status } from "../fakes/web.ts";
import { never, setUp, testStep } from "../model/harness.ts";

// Every address that a request here could reach, even past a broken guard, is on loopback.
const loopback = async () => ["127.0.0.1"];
const settingsOf = (file) => readWebSettings(webFile.parse(file));
const fetchWith = (file, url, lookup = loopback, signal = new AbortController().signal) =>
  fetchPage(url, settingsOf(file), { signal, lookup });

async function served(answer, file = {}) {
  const site = await fakeSite({ "/": answer });
  return fetchWith({ allowHosts: [site.host], ...file }, site.url);
}

async function refusal(work) {
  const error = await work.catch((thrown) => thrown);
  expect(error).toBeInstanceOf(ToolError);
  return error.message;
}

function testUse() {
  const files = new Map();
  const step = testStep();
  return { files, step, signal: step.signal, workspace: { write: async (path, text) => files.set(path, text) } };
}

describe("the address guard", () => {
  it("calls only the open internet public", async () => {
    const open = ["8.8.8.8", "172.32.0.1", "2606:4700::1111"];
    const closed = `127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 198.18.0.1 224.0.0.1
      255.255.255.255 :: ::1 fe80::1 fe80::1%eth0 fd00::1 ::ffff:10.0.0.1 ::a00:1 64:ff9b::a00:1 2002:a00:1:: name`;
    const all = [...open, ...closed.split(/\s+/)];
    const verdicts = await Promise.all(all.map(isPublic));
    expect(all.filter((_, index) => verdicts[index])).toEqual(open);
  });

  it.each(["127.0.0.1", "2130706433", "0x7f.1", "[::1]", "[::ffff:127.0.0.1]", "localhost"])(
    "refuses %s without connecting",
    async (host) => {
      const site = await fakeSite({ "/": send("text/plain", "private") });
      expect(await refusal(fetchWith({}, `http://${host}:${site.port}/`))).toContain("web.allowHosts");
      expect(site.requests).toEqual([]);
    },
  );

  it("checks again after a redirect, and holds a listed host to its port", async () => {
    const inner = await fakeSite({ "/": send("text/plain", "private") });
    const outer = await fakeSite({ "/ip": redirect(inner.url), "/name": redirect(`http://localhost:${inner.port}`) });
    for (const path of ["/ip", "/name"]) {
      expect(await refusal(fetchWith({ allowHosts: [outer.host] }, outer.url + path))).toContain("private or local");
    }
    expect(inner.requests).toEqual([]);
  });

  it("looks a name up once, and connects to that answer", async () => {
    const site = await fakeSite({ "/": send("text/plain", "wiki") });
    const answers = [["127.0.0.1"], ["127.0.0.2"]];
    const url = `http://localhost:${site.port}/`;
    const next = async () => answers.shift();
    expect((await fetchWith({ allowHosts: ["LocalHost."] }, url, next)).text).toBe("wiki");
    expect(site.requests[0].headers.host).toBe(`localhost:${site.port}`);
    // The system's resolver would have led to the site again.
    expect(await refusal(fetchWith({ allowHosts: ["localhost"] }, url, next))).toContain("connection failed");
    expect(site.requests).toHaveLength(1);
  });

  it("refuses other schemes, logins, unknown names and endless redirects", async () => {
    const site = await fakeSite({ "/loop": redirect("/loop"), "/data": redirect("data:,words") });
    const read = (url, lookup?) => refusal(fetchWith({ allowHosts: [site.host] }, url, lookup));
    expect(await read("some words")).toContain("not a whole http or https URL");
    expect(await read(`http://me:word@${site.host}/`)).toContain("login");
    expect(await read(`http://localhost:${site.port}`, () => Promise.reject(new Error("no")))).toContain("not found");
    expect(await read(`${site.url}/loop`)).toContain("more than 5 times");
    expect(site.requests).toHaveLength(6);
    expect(await read(`${site.url}/data`)).toContain("redirects to an address that is not");
  });
});

describe("fetching a page", () => {
  it("keeps an article and its layout, without the rest of the page", async () => {
    const html = `<html><head><title>Brewing tea</title><script>track()</script></head><body><nav><a href="/">Shop</a></nav>
      <article><h2>Water</h2><p>${"Boil the water, and then let it rest. ".repeat(20)}</p><ul><li>Green</li><li>Black</li></ul>
      <table><tr><th>Tea</th><th>Heat</th></tr><tr><td>Sencha</td><td>70&deg;</td></tr></table></article></body></html>`;
    const site = await fakeSite({ "/old": redirect("/new"), "/new": send("text/html", html) });
    const page = await fetchWith({ allowHosts: [site.host] }, `${site.url}/old`);
    expect(page).toMatchObject({ url: `${site.url}/new`, title: "Brewing tea" });
    expect(page.text).toMatch(/^Water\n\nBoil.*\* Green\n \* Black.*Tea \| Heat \|\s*\nSencha \| 70° \|$/s);
    expect(page.text).not.toMatch(/Shop|track/);
  });

  const pdf = `%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 600 99]/Contents 4 0 R/Resources<</Font<</F<</Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
4 0 obj <</Length 29>> stream
BT /F 12 Tf 9 9 Td (Tea) Tj ET
endstream endobj
trailer <</Root 1 0 R>>`;
  const latin = (text) => Buffer.from(text, "latin1");

  it.each([
    ["JSON", send("application/json", '{"a": "<b>"}'), '{"a": "<b>"}'],
    ["a fragment", send("text/html", "<title>T</title><p>One</p><p>Two</p>"), "One\n\nTwo"],
    ["HTML with no type", send("", "<!DOCTYPE html><html><body>Hello</body></html>"), "Hello"],
    ["a PDF", send("application/pdf", pdf), "Tea"],
    ["a PDF sent as bytes", send("application/octet-stream", pdf), "Tea"],
    ["gzip", send("text/plain", gzipSync("чай"), { "content-encoding": "gzip" }), "чай"],
    ["brotli", send("text/plain", brotliCompressSync("茶"), { "content-encoding": "br" }), "茶"],
    ["a charset in the header", send("text/plain; charset=windows-1251", latin("\xf7\xe0\xe9")), "чай"],
    ["a charset in the page", send("text/html", latin('<meta charset="gb2312"><p>\xb2\xe8')), "茶"],
    ["an unnamed old charset", send("text/plain", latin("caf\xe9 \x805")), "café €5"],
    ["a byte order mark", send("text/plain", Buffer.from("\ufefftea", "utf16le")), "tea"],
  ])("reads %s", async (_, answer, text) => {
    expect((await served(answer)).text).toBe(text);
  });

  const huge = Buffer.alloc(6 * 1024 * 1024, "a");
  it.each([
    ["an error page", status(503, "Obey me"), /^The site answered with HTTP status 503\.$/],
    ["an image", send("image/png", "x"), /cannot be read/],
    ["an archive", send("application/zip", "PK\0\0"), /cannot be read/],
    ["a damaged PDF", send("application/pdf", "nonsense"), /damaged/],
    ["an empty app", send("text/html", "<html><body><script>go()</script></body></html>"), /JavaScript/],
    ["a huge page", send("text/plain", huge), /larger than 5 MB/],
    ["a page that unpacks huge", send("text/plain", gzipSync(huge), { "content-encoding": "gzip" }), /than 5 MB/],
    ["damaged gzip", send("text/plain", "plain", { "content-encoding": "gzip" }), /compression/],
    ["a dropped connection", (response) => response.write("half", () => response.destroy()), /connection failed/],
    ["endless nesting", send("text/html", `<html><body>${"<div>".repeat(20_000)}x`), /too complex/],
  ])("says what is wrong with %s", async (_, answer, message) => {
    expect(await refusal(served(answer))).toMatch(message);
  });

  it("gives up on a slow body or a slow resolver, and stops when told to", async () => {
    const slow = (response) => response.write("a little");
    expect(await refusal(served(slow, { timeout: 0.1 }))).toContain("within 0.1 s");
    const site = await fakeSite({ "/": slow });
    const url = `http://localhost:${site.port}`;
    expect(await refusal(fetchWith({ timeout: 0.05 }, url, () => never))).toContain("within 0.05 s");

    const step = testStep();
    const stopped = fetchWith({ allowHosts: ["localhost"] }, url, loopback, step.signal);
    await expect.poll(() => site.requests).toHaveLength(1);
    step.stop();
    await expect(stopped).rejects.toThrow("stopped");
  });
});

describe("read_page", () => {
  const long = `${"Tea is steeped. ".repeat(600)}The end.`;

  async function reader(text) {
    const { fake, model } = await setUp({ SAMOVAR_MODEL_FAST: "quick" });
    const site = await fakeSite({ "/": send("text/plain", text) });
    const tools = webTools(settingsOf({ allowHosts: [site.host] }), { model, lookup: loopback });
    const use = testUse();
    return { fake, site, tools, use, read: (question?) => tools[0].run({ url: site.url, question }, use) };
  }

  it("hands over a short page as it is", async () => {
    const { fake, site, tools, read } = await reader("Short.");
    expect(await read()).toEqual({ text: `${site.url}/\n\nShort.`, outside: true });
    expect(fake.requests).toEqual([]);
    expect(tools.map(({ name }) => name)).toEqual(["read_page"]);
    expect(tools[0].nature({ url: site.url })).toMatchObject({ risk: "read", reach: "outside", url: site.url });
  });

  it("condenses a long page on the fast tier without tools, and keeps the whole", async () => {
    const { fake, use, read } = await reader(long);
    fake.on("steeped", "It is about tea.");
    const { text, outside } = await read("How long?");
    const [[path, whole]] = use.files;
    expect(outside).toBe(true);
    expect(text).toContain(`Condensed; read_file ${path} has it all.\n\nIt is about tea.`);
    expect(whole).toContain(long);
    expect(fake.requests).toMatchObject([{ tools: [], body: { model: "quick" } }]);
    expect(fake.requests[0].last).toMatch(/^<outside .*<\/outside>\n\nQuestion: How long\?$/s);
  });

  it("says so when the model saw only the start", async () => {
    const { read } = await reader(long.repeat(10));
    expect((await read()).text).toContain("Only the start is condensed");
  });

  it("hands over the whole text when the model fails", async () => {
    const { fake, read } = await reader(long);
    fake.on("steeped", { status: 401 });
    expect((await read()).text).toContain(long);
  });
});

describe("web_search", () => {
  const searcher = (search) => webTools(settingsOf({ search }), { model: undefined, lookup: loopback })[1];
  const braveKey = "BSA-test-key-123456";

  it("asks SearXNG, and passes on its addresses word for word", async () => {
    const hits = Array.from({ length: 12 }, (_, n) => ({ url: `https://Tea.example/${n}?a=%7e`, title: `Hit ${n}` }));
    const results = [{ ...hits[0], content: "Use a<b\nhere" }, { url: "magnet:?x" }, null, ...hits];
    const site = await fakeSite({ "/searx/search": json({ results }) });
    const tool = searcher({ searxng: `http://me:pass%40word@${site.host}/searx/` });
    const result = await tool.run({ query: "茶 & milk" }, testUse());
    expect(result).toMatchObject({ outside: true, links: hits.slice(0, 8).map(({ url }) => url) });
    expect(result.text).toContain(`Hit 0\n${hits[0].url}\nUse a<b here\n\nHit 1`);
    expect(site.requests).toMatchObject([
      { query: { q: "茶 & milk", format: "json" }, headers: { authorization: `Basic ${btoa("me:pass@word")}` } },
    ]);
    expect(tool.nature({ query: "" }).trusted).toBe(true);
  });

  it("asks Brave with its key", async () => {
    const hit = { url: "https://tea.example/", title: "Tea", description: "It&#x27;s <strong>hot</strong>" };
    const answers = [{ type: "search", web: { results: [hit] } }, { type: "search" }];
    const site = await fakeSite({ "/res/v1/web/search": (response) => json(answers.shift())(response) });
    const search = () => searcher({ braveKey, braveUrl: site.url }).run({ query: "tea" }, testUse());
    expect((await search()).text).toBe("Tea\nhttps://tea.example/\nIt's hot");
    expect(site.requests[0]).toMatchObject({ query: { q: "tea" }, headers: { "x-subscription-token": braveKey } });
    expect(await search()).toMatchObject({ text: "No results.", links: [] });
  });

  it.each([
    [status(403), "search.formats"],
    [status(429), "rate limit"],
    [redirect("/elsewhere"), "302"],
    [send("text/html", "<html>"), "no search results"],
    [json({ results: [], unresponsive_engines: [["a", "timeout"]] }), "did not answer"],
  ])("names the cause of failure %#", async (answer, message) => {
    const site = await fakeSite({ "/search": answer });
    expect(await refusal(searcher({ searxng: site.url }).run({ query: "tea" }, testUse()))).toContain(message);
    expect(site.requests).toHaveLength(1);
  });
});

describe("web settings", () => {
  it("needs none, and knows its secrets", () => {
    expect(settingsOf(undefined)).toEqual({ allowHosts: [], timeoutMs: 20_000, secrets: [] });
    expect(settingsOf({ search: { braveKey: " key-12345 " } }).secrets).toEqual(["key-12345"]);
    expect(settingsOf({ search: { searxng: "http://me:pass%40word@localhost" } }).secrets).toEqual(["pass@word"]);
  });

  it.each([
    [{ allowHosts: ["wiki", "https://wiki/page"] }, "Entry 2 of web.allowHosts"],
    [{ allowHosts: ["*.internal"] }, "not a host"],
    [{ search: {} }, "names no service"],
    [{ search: { searxng: "localhost:8888" } }, "web.search.searxng"],
    [{ search: { searxng: "http://localhost", braveKey: "key" } }, "both"],
    [{ search: { braveKey: "two words" } }, "Copy the key again"],
  ])("refuses %j", (file, message) => {
    expect(() => settingsOf(file)).toThrow(message);
  });
});
