/** A phone shows about this many Latin letters in a line, and this many lines of a message above its keyboard bar. */
export const SCREEN = { columns: 38, lines: 24 };

const WIDE = /[\p{sc=Han}\p{Emoji_Presentation}\u3000-\u303f\uff00-\uff60]/u;

const widthOf = (text: string) => [...text].reduce((sum, one) => sum + (WIDE.test(one) ? 2 : 1), 0);

/** The lines that a text takes on a phone, which breaks at spaces and between Chinese characters. */
export const wrapped = (text: string) => text.split("\n").flatMap(wrappedLine);

function wrappedLine(text: string) {
  const lines = [""];
  const pieces = new RegExp(`\\s*(?:${WIDE.source}|(?:(?!${WIDE.source})\\S){1,${SCREEN.columns}})`, "gu");
  for (const piece of text.match(pieces) ?? []) {
    if (widthOf(lines.at(-1) + piece) > SCREEN.columns) lines.push(piece.trimStart());
    else lines[lines.length - 1] += piece;
  }
  return lines;
}

/** Telegram gives the buttons of a row equal shares of the width, and cuts a label that is longer than its share. */
export const cutLabels = (rows: string[][]) =>
  rows.flatMap((row) => row.filter((label) => widthOf(label) > Math.floor(SCREEN.columns / row.length)));
