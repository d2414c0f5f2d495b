import type { Text } from "../reply.ts";

/** A string or number is somebody's words and stays literal. `Text` is Markdown already. */
export type Piece = string | number | Text;

const written = (piece: Piece): string =>
  typeof piece === "object"
    ? piece.markdown
    : String(piece)
        .replaceAll(/[!-/:-@[-`{-~]/g, "\\$&")
        .replaceAll(/\s+/g, (gap) => (/[\r\n]/.test(gap) ? "\n" : gap))
        .trim();

/** Builds Markdown in which nothing interpolated can act as markup. */
export const md = (template: TemplateStringsArray, ...pieces: Piece[]): Text => ({
  markdown: template.reduce((sofar, part, index) => sofar + written(pieces[index - 1] ?? "") + part),
});

export function code(text: string): Text {
  const ticks = fenceFor(text, 1);
  const pad = text.includes("`") ? " " : "";
  return { markdown: `${ticks}${pad}${text.replaceAll(/[\r\n]+/g, " ")}${pad}${ticks}` };
}

export function codeBlock(text: string): Text {
  const ticks = fenceFor(text, 3);
  return { markdown: `${ticks}\n${text}\n${ticks}` };
}

const fenceFor = (text: string, shortest: number): string =>
  "`".repeat((text.match(/`+/g) ?? []).reduce((length, run) => Math.max(length, run.length + 1), shortest));

type Optional = Piece | false | undefined;

export const joined = (pieces: Optional[], separator: string): Text => ({
  markdown: pieces
    .flatMap((piece) => (piece === false || piece === undefined || piece === "" ? [] : written(piece)))
    .join(separator),
});

/** Missing pieces are left out, here and in `lines`. */
export const paragraphs = (...pieces: Optional[]): Text => joined(pieces, "\n\n");

export const lines = (...pieces: Optional[]): Text => joined(pieces, "\n");

export const bullets = (pieces: Piece[]): Text =>
  lines(...pieces.map((piece) => ({ markdown: `- ${written(piece).replaceAll("\n", "\n  ")}` })));

export const quoted = (piece: Piece): Text => ({ markdown: written(piece).replaceAll(/^/gm, "> ") });

export const link = (label: Piece, url: string): Text => ({
  markdown: `[${written(label)}](<${url.replaceAll(/[<>\s\\]/g, encodeURIComponent)}>)`,
});

export const numbered = (pieces: Piece[]): Text => lines(...pieces.map((piece, index) => md`${index + 1}. ${piece}`));

/** For where no markup is shown: the same words without the escapes that `md` added. */
export const plainOf = ({ markdown }: Text): string => markdown.replaceAll(/\\([!-~])/g, "$1");
