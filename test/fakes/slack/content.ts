/** What the bot sends as a message: whether Slack takes it, and what people then see. */
export interface Content {
  text: string;
  blocks: Element[];
}

interface Element {
  type: string;
  text?: string | { type: string; text: string };
  url?: string;
  action_id?: string;
  value?: string;
  style?: Record<string, unknown>;
  elements?: Element[];
}

const PING = /<(?:!(?:channel|here|everyone|group|subteam)|@[UW])[^<>]*>/g;
const CHILDREN = {
  rich_text: ["rich_text_section", "rich_text_quote", "rich_text_preformatted"],
  rich_text_section: ["text", "link"],
  rich_text_quote: ["text", "link"],
  rich_text_preformatted: ["text", "link"],
  actions: ["button"],
};

const within = (elements: Element[]): Element[] => elements.flatMap((each) => [each, ...within(each.elements ?? [])]);
const labelOf = ({ text }: Element) => (typeof text === "object" ? text.text : "");
const wordsOf = (element: Element): string =>
  element.elements?.map(wordsOf).join(element.type === "rich_text" ? "\n" : "") ?? String(element.text ?? element.url);

/** Slack's error code and the reason, if it would refuse, split or cut this content. */
export function flawOf({ text, blocks }: Content): [code: string, reason: string] | undefined {
  if (!text.trim() && blocks.length === 0) return ["no_text", "neither text nor blocks"];
  if (Buffer.byteLength(text) > 4000) return ["msg_too_long", "text over 4,000 bytes"];
  if (blocks.length > 50) return ["invalid_blocks", "more than 50 blocks"];
  if (JSON.stringify(blocks).length > 13_200) return ["msg_blocks_too_long", "blocks over 13,200 characters"];
  const reason = blocks.some(({ type }) => type !== "rich_text" && type !== "actions")
    ? "a kind of block that this fake does not know"
    : within(blocks).map(flawIn).find(Boolean);
  return reason ? ["invalid_blocks", reason] : undefined;
}

function flawIn(element: Element) {
  const { type, text, elements = [] } = element;
  if (type in CHILDREN) {
    if (elements.length === 0) return `empty ${type}`;
    if (elements.some((child) => !CHILDREN[type].includes(child.type))) return `wrong element in ${type}`;
  }
  if (type === "actions") {
    if (elements.length > 25) return "more than 25 buttons in a block";
    if (new Set(elements.map((button) => button.action_id)).size < elements.length) return "repeated action_id";
  }
  if (type === "button") {
    if (typeof text !== "object" || text.type !== "plain_text") return "a label that is not plain_text";
    if (!text.text || text.text.length > 75) return "a label outside 1-75 characters";
    if ((element.action_id ?? "").length > 255 || (element.value ?? "").length > 2000) return "button data too long";
  }
  if (type === "text" && !text) return "empty text element";
  if (type === "link" && !URL.canParse(element.url ?? "")) return "a link without an address";
  if (Object.values(element.style ?? {}).some((on) => typeof on !== "boolean")) return "a style that is not boolean";
  return undefined;
}

export function onScreen({ text, blocks }: Content) {
  const all = within(blocks);
  const ofType = (wanted: string) => all.filter(({ type }) => type === wanted);
  const visible = (words: string) => words.replaceAll("\u2060", "");
  const rich = ofType("rich_text").map(wordsOf).join("\n\n");
  const plain = text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");
  return {
    text: visible(blocks.length > 0 ? rich : plain),
    codeBlocks: ofType("rich_text_preformatted").map(wordsOf).map(visible),
    links: ofType("link").map(({ url }) => url),
    // Whether Slack acts on these shapes inside rich text is unknown, so the fake assumes the worst.
    pings: `${text}\n${rich}`.match(PING) ?? [],
    buttons: ofType("button").map(labelOf),
  };
}

export const buttonOn = ({ blocks }: Content, label: string) =>
  within(blocks).find((element) => element.type === "button" && labelOf(element) === label);
