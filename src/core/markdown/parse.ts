import type { List, Nodes, PhrasingContent, RootContent, Table } from "mdast";
import { fromMarkdown } from "mdast-util-from-markdown";
import { gfmFromMarkdown } from "mdast-util-gfm";
import { cjkFriendlyExtension } from "micromark-extension-cjk-friendly";
import { gfm } from "micromark-extension-gfm";
import stringWidth from "string-width";
import { type Block, type Span, textOf } from "./tree.ts";

type Style = Omit<Span, "text">;

const LONGEST_LINK = 1000;
const MOST_MARKS = 1000;
const DEEP_NESTING = /^(?:[ \t]*(?:>|(?:[*+-]|\d{1,9}[.)])[ \t])){50}/m;

/**
 * The kinds of markup that stay text here. A model that is stuck in a loop writes thousands of nested marks, on which
 * the parser takes quadratic time and then overflows the stack.
 */
function overdoneIn(markdown: string): string[] {
  const isKnotted = (paragraph: string): boolean =>
    (paragraph.match(/\\.|[*_~[\]]/g) ?? []).filter((mark) => mark.length === 1).length > MOST_MARKS;
  return [
    ...(DEEP_NESTING.test(markdown) ? ["list", "blockQuote"] : []),
    ...(markdown.length > MOST_MARKS && markdown.split("\n\n").some(isKnotted)
      ? ["attention", "strikethrough", "labelStartLink", "labelStartImage", "labelEnd"]
      : []),
  ];
}

/** Never fails, and yields no blank block. HTML stays text, and an image becomes a link. */
export function parseMarkdown(markdown: string): Block[] {
  const root = fromMarkdown(markdown, {
    // With reference links off, a line such as `[1]: https://…` stays visible where it was written.
    extensions: [
      gfm({ singleTilde: false }),
      cjkFriendlyExtension(),
      { disable: { null: ["definition", "gfmFootnoteDefinition", ...overdoneIn(markdown)] } },
    ],
    mdastExtensions: [gfmFromMarkdown()],
  });
  return root.children.flatMap(blocksOf).filter((block) => textOf(block).trim() !== "");
}

function blocksOf(node: RootContent): Block[] {
  switch (node.type) {
    case "paragraph":
      return [{ type: "prose", spans: spansOf(node.children, {}) }];
    case "heading":
      return [{ type: "prose", spans: spansOf(node.children, { bold: true }) }];
    case "code":
      return [{ type: "code", text: node.value, language: node.lang?.match(/^[\w+#-]{1,20}$/)?.[0] }];
    case "table":
      return [{ type: "code", text: columns(node) }];
    case "list":
      return listed(node, "");
    case "blockquote":
      return node.children
        .flatMap(blocksOf)
        .map((block) => (block.type === "code" ? block : { ...block, quoted: true }));
    case "thematicBreak":
      return [{ type: "prose", spans: [{ text: "———" }] }];
    default:
      return [{ type: "prose", spans: [{ text: literal(node) }] }];
  }
}

function spansOf(nodes: PhrasingContent[], style: Style): Span[] {
  return nodes.flatMap((node): Span[] => {
    switch (node.type) {
      case "strong":
        return spansOf(node.children, { ...style, bold: true });
      case "emphasis":
        return spansOf(node.children, { ...style, italic: true });
      case "delete":
        return spansOf(node.children, { ...style, strike: true });
      case "inlineCode":
        return [{ ...style, code: true, text: node.value }];
      case "break":
        return [{ text: "\n" }];
      case "link":
        return linked(node.url, spansOf(node.children, style));
      case "image":
        return linked(node.url, node.alt ? [{ ...style, text: node.alt }] : []);
      default:
        return [{ ...style, text: node.type === "html" && /^<br ?\/?>$/i.test(node.value) ? "\n" : literal(node) }];
    }
  });
}

/** Other schemes can ping people or open apps, so their address is shown and not linked. */
function linked(url: string, label: Span[]): Span[] {
  const spans = label.some((span) => span.text.trim()) ? label : [{ text: url }];
  const href = /^(https?|mailto):/i.test(url) && URL.canParse(url) ? new URL(url).href : undefined;
  if (href && href.length <= LONGEST_LINK) return spans.map((span) => ({ ...span, link: href }));
  return spans === label && url && label[0]?.text !== url ? [...label, { text: ` (${url})` }] : spans;
}

/** One block of lines, broken only where an item holds code or a quote. */
function listed(list: List, indent: string): Block[] {
  const lines = list.children.flatMap((item, index) => {
    const box = item.checked == null ? undefined : item.checked ? "☑" : "☐";
    const bullet = list.ordered
      ? `${(list.start ?? 1) + index}.${box ? ` ${box}` : ""}`
      : (box ?? (indent ? "◦" : "•"));
    const inner = `${indent}    `;
    const led = (lead: string, spans: Span[]): Block => ({ type: "prose", spans: [{ text: lead }, ...spans] });
    const [first, ...rest] = item.children;
    const opensWithText = first?.type === "paragraph";
    return [
      led(`${indent}${bullet} `, opensWithText ? spansOf(first.children, {}) : []),
      ...(opensWithText ? rest : item.children).flatMap((child) => {
        if (child.type === "list") return listed(child, inner);
        return child.type === "paragraph" ? [led(inner, spansOf(child.children, {}))] : blocksOf(child);
      }),
    ];
  });
  const blocks: Block[] = [];
  for (const line of lines) {
    const last = blocks.at(-1);
    const joins = last?.type === "prose" && line.type === "prose" && !last.quoted && !line.quoted;
    if (joins) last.spans.push({ text: "\n" }, ...line.spans);
    else blocks.push(line);
  }
  return blocks;
}

function columns(table: Table): string {
  const rows = table.children.map((row) => row.children.map((cell) => cellText(cell.children)));
  const widths: number[] = [];
  for (const row of rows) {
    row.forEach((cell, column) => {
      widths[column] = Math.max(widths[column] ?? 0, stringWidth(cell));
    });
  }
  const [head = "", ...body] = rows.map((row) =>
    row
      .map((cell, column) => {
        const gap = " ".repeat((widths[column] ?? 0) - stringWidth(cell));
        return table.align?.[column] === "right" ? gap + cell : cell + gap;
      })
      .join(" | ")
      .trimEnd(),
  );
  return [head, widths.map((width) => "-".repeat(width)).join("-+-"), ...body].join("\n");
}

/** A code block holds no links, so their addresses are spelled out. */
const cellText = (nodes: PhrasingContent[]): string =>
  spansOf(nodes, {})
    .map(({ text, link }) => (link && !link.includes(text) ? `${text} (${link})` : text))
    .join("")
    .replaceAll("\n", " ");

const literal = (node: Nodes): string =>
  "value" in node ? node.value : "children" in node ? node.children.map(literal).join("") : "";
