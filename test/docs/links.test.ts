import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { all, anchorOf, codeIn, PAGES, page } from "./pages.ts";

const anchorsOf = (one) => all(one, "heading").map(anchorOf);

function resolves(address) {
  const [path, anchor] = address.split("#");
  return anchor === undefined ? existsSync(path) : page(path) !== undefined && anchorsOf(page(path)).includes(anchor);
}

/** Where a page's relative links and images lead, from the root of the repository. */
const targetsOf = (one) =>
  [...all(one, "link"), ...all(one, "image")]
    .filter(({ url }) => !URL.canParse(url))
    .map(({ url }) => (url.startsWith("#") ? one.path + url : join(dirname(one.path), url)));

const faults = (find) => PAGES.flatMap((one) => find(one).map((fault) => `${one.path}: ${fault}`));

it("has no link that leads nowhere", () => {
  expect(faults((one) => targetsOf(one).filter((target) => !resolves(target)))).toEqual([]);
});

it("has no two headings on a page that one link could mean", () => {
  expect(faults((one) => anchorsOf(one).filter((anchor, at, anchors) => anchors.indexOf(anchor) < at))).toEqual([]);
});

it("names no source file that is not there", () => {
  // A path with capitals, such as bench/NAME.ts, is a pattern.
  const named = (one) =>
    codeIn(one).filter((code) => /^(src|test|bench|scripts|deploy|drizzle)\/[a-z\d/.-]*$/.test(code));
  expect(faults((one) => named(one).filter((path) => !existsSync(path)))).toEqual([]);
});

it("leads from the README to every page", () => {
  const linked = targetsOf(page("README.md")).map((target) => target.split("#")[0]);
  expect(PAGES.map(({ path }) => path).filter((path) => !linked.includes(path))).toEqual(["README.md"]);
});

it("has every page to which the program or its files send a reader", () => {
  const files = ["src", "bench", "scripts", "deploy", "test/live"].flatMap((folder) =>
    readdirSync(folder, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => join(entry.parentPath, entry.name)),
  );
  const mentions = [...files, ".env.example", "Dockerfile"].flatMap((file) =>
    [...readFileSync(file, "utf8").matchAll(/(?<![\w/])docs\/[\w-]+\.\w+(#[\w-]+)?/g)].map(([to]) => ({ file, to })),
  );
  expect(mentions).toContainEqual({ file: ".env.example", to: "docs/telegram.md" });
  expect(mentions.filter(({ to }) => !resolves(to))).toEqual([]);
});
