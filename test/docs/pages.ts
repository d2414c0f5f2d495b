import { readdirSync, readFileSync } from "node:fs";
import { fromMarkdown } from "mdast-util-from-markdown";
import { gfmFromMarkdown } from "mdast-util-gfm";
import { gfm } from "micromark-extension-gfm";

const descendants = (node) => [node, ...(node.children ?? []).flatMap(descendants)];

export const textOf = (node) => node.value ?? (node.children ?? []).map(textOf).join("");

/** The nodes of one type, in reading order. */
export const all = (node, type) => descendants(node).filter((one) => one.type === type);

/** The texts that are set as code within a line. */
export const codeIn = (node) => all(node, "inlineCode").map(textOf);

export const PAGES = [
  "README.md",
  "CONTRIBUTING.md",
  ...readdirSync("docs").flatMap((name) => (name.endsWith(".md") ? [`docs/${name}`] : [])),
].map((path) => ({
  path,
  ...fromMarkdown(readFileSync(path, "utf8"), { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] }),
}));

export const page = (path) => PAGES.find((one) => one.path === path);

/** As GitHub makes it from a heading. */
export const anchorOf = (heading) =>
  textOf(heading)
    .toLowerCase()
    .replaceAll(/[^\p{L}\p{N} _-]/gu, "")
    .replaceAll(" ", "-");

/** What stands under a heading, such as `docs/commands.md#chat-commands`, up to the next one of its rank. */
export function section(address) {
  const [path, anchor] = address.split("#");
  const { children } = page(path);
  const start = children.findIndex((node) => node.type === "heading" && anchorOf(node) === anchor);
  if (start < 0) throw new Error(`There is no ${address}.`);
  const rest = children.slice(start + 1);
  const end = rest.findIndex((node) => node.type === "heading" && node.depth <= children[start].depth);
  return { children: end < 0 ? rest : rest.slice(0, end) };
}

/** The cells of each row of the tables in `node`, without their heads. */
export const rowsOf = (node) =>
  all(node, "table").flatMap((table) => table.children.slice(1).map((row) => row.children));

/** Every fenced block in one language, with its place. */
export const blocks = (lang) =>
  PAGES.flatMap((one) =>
    all(one, "code")
      .filter((block) => block.lang === lang)
      .map(({ value, position }) => ({ at: `${one.path}:${position.start.line}`, text: value })),
  );
