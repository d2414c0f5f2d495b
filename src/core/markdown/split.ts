import { type Block, textOf } from "./tree.ts";

/**
 * Lays blocks out on as few pages as `fits` allows, in order. A block is cut only if no page could hold it whole,
 * at a line, sentence or word if possible, and both halves keep their formatting. `fits` must accept any single
 * character, and any start of a page that it accepts.
 */
export function splitPages(blocks: Block[], fits: (page: Block[]) => boolean): Block[][] {
  const pages: Block[][] = [];
  let page: Block[] = [];
  const turnPage = (): void => {
    if (page.length > 0) pages.push(page);
    page = [];
  };
  for (let block of blocks) {
    while (!fits([...page, block])) {
      const cut = page.length > 0 && fits([block]) ? 0 : cutPoint(block, (head) => fits([...page, head]));
      if (cut === 0 && page.length === 0) throw new RangeError("A page must fit at least one character.");
      const head = slice(block, 0, cut);
      if (textOf(head).trim()) page.push(head);
      if (cut > 0) block = slice(block, textOf(block)[cut] === "\n" ? cut + 1 : cut, Number.POSITIVE_INFINITY);
      turnPage();
    }
    if (textOf(block).trim()) page.push(block);
  }
  turnPage();
  return pages;
}

function cutPoint(block: Block, fits: (head: Block) => boolean): number {
  const text = textOf(block);
  let longest = 0;
  for (let stride = 2 ** Math.floor(Math.log2(text.length)); stride >= 1; stride /= 2) {
    if (longest + stride <= text.length && fits(slice(block, 0, longest + stride))) longest += stride;
  }
  const room = text.slice(0, longest);
  const sentence = Math.max(room.lastIndexOf(". ") + 2, room.lastIndexOf("。") + 1);
  const natural = [room.lastIndexOf("\n"), sentence, room.lastIndexOf(" ") + 1].find(
    (at) => at > 1 && at > longest / 2,
  );
  return natural ?? (/[\ud800-\udbff]$/.test(room) ? longest - 1 : longest);
}

function slice(block: Block, from: number, to: number): Block {
  if (block.type === "code") return { ...block, text: block.text.slice(from, to) };
  let offset = 0;
  const spans = block.spans.map((span) => {
    const text = span.text.slice(Math.max(0, from - offset), Math.max(0, to - offset));
    offset += span.text.length;
    return { ...span, text };
  });
  return { ...block, spans: spans.filter((span) => span.text) };
}
