const TAG = "think|thinking|thought|reasoning";
const CLOSING = new RegExp(`</(?:${TAG})>`, "i");
/** Code, where a tag is only talked about; a tagged passage, closed or not; a closing tag on its own. */
const PARTS = new RegExp(`\`\`\`.*?(?:\`\`\`|$)|\`[^\`\\n]*\`|<(${TAG})>(.*?)(?:</\\1>|$)|(${CLOSING.source})`, "gis");

interface Split {
  text: string;
  reasoning: string;
  /** A closing tag came with no opening one, so all that went before it was reasoning. */
  untagged: boolean;
}

/** Parts the answer from the reasoning that a model wrote into it. */
export function splitReasoning(content: string): Split {
  const split: Split = { text: "", reasoning: "", untagged: false };
  let from = 0;
  for (const { 0: whole, 1: tag, 2: inside, 3: strayClosing, index } of content.matchAll(PARTS)) {
    if (!tag && !strayClosing) continue;
    split.text += content.slice(from, index);
    from = index + whole.length;
    if (tag) split.reasoning += inside;
    else if (split.text.trim())
      Object.assign(split, { text: "", reasoning: split.reasoning + split.text, untagged: true });
  }
  split.text = (split.text + content.slice(from)).trim();
  return split;
}

export const closesReasoning = (content: string): boolean => CLOSING.test(content);
