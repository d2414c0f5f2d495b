/** The text of the object or array that opens at `start`, or undefined if it never closes. */
export function bracketed(text: string, start: number): string | undefined {
  let depth = 0;
  for (const { 0: token, index } of text.slice(start).matchAll(/"(?:[^"\\]|\\.)*"?|[{}[\]]/gs)) {
    if (token === "{" || token === "[") depth++;
    if ((token === "}" || token === "]") && --depth === 0) return text.slice(start, start + index + 1);
  }
  return undefined;
}
