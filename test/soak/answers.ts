import type { ModelRequest } from "../fakes/model.ts";
import { crew, NOTE, specialistOf, write } from "../support/crew.ts";
import { call } from "../support/scripts.ts";
import { seatOf, TABLE } from "../support/table.ts";

const TAG = /\b[a-z]+-(?:telegram|slack)-\d+\b/g;
const FINDINGS = `${"Tea keeps best in the dark. ".repeat(20)}\n\n`.repeat(8);

/** What a request is for, and what a model that works would answer. */
export interface Understood {
  tag: string;
  /** The same for each attempt at one call. */
  name: string;
  phase: number;
  script: object;
}

const roundsIn = ({ body }: ModelRequest) => body.messages.filter((message) => message.tool_calls).length;
const lastSaid = ({ body }: ModelRequest) => String(body.messages.findLast(({ role }) => role === "user").content);

/** Undefined for the bot's own upkeep, such as compacting a long talk. */
export function understand(request: ModelRequest): Understood | undefined {
  if (request.schema in TABLE) return atTheTable(request);
  if (["contract", "plan"].includes(request.schema) || specialistOf(request)) return inASprint(request);
  return request.schema ? undefined : inAChat(request);
}

// Prompts also hold earlier talk and recall, and so other jobs' tags. A job's own is known by its place.

function inAChat(request: ModelRequest) {
  const tag = lastSaid(request).match(TAG)?.at(-1);
  if (!tag) return undefined;
  const phase = roundsIn(request);
  const chat = (script) => ({ tag, name: `round ${phase}`, phase, script });
  if (tag.startsWith("payment")) {
    if (phase === 0) return chat({ toolCalls: [call("bank__pay", { invoice: tag })] });
    return chat({ text: `${request.last.startsWith("Failed.") ? "Unpaid" : "Paid"} ${tag}.` });
  }
  const text = `The answer to ${tag}.`;
  if (!tag.startsWith("research")) return chat({ text });
  // Four searches outlast a turn, so the work is handed to a run of its own. Its answer fills two Telegram messages.
  return chat(phase < 4 ? { toolCalls: [call("search", { query: `tea ${phase}` })] } : { text: FINDINGS + text });
}

function atTheTable(request: ModelRequest) {
  const { schema, last } = request;
  const tag = schema === "frame" ? last.match(TAG).at(-1) : /Which database for (\S+)\?/.exec(last)[1];
  const own = { frame: { question: `Which database for ${tag}?` }, summary: { why: `It suits ${tag}.` } }[schema];
  const name = own ? schema : `${schema} of ${seatOf(request)}`;
  const phase = { frame: 0, opening: 1, challenge: 2, premortem: 2, summary: 3 }[schema];
  return { tag, name, phase, script: { json: { ...TABLE[schema](request), ...own } } };
}

/** The first draft has a placeholder, so each sprint has two reviews with a round of fixes between them. */
function inASprint(request: ModelRequest) {
  const { schema, last, body } = request;
  const brief = body.messages[1].content;
  const tag = schema === "contract" ? last.match(TAG).at(-1) : /A note on ([\w-]+)/.exec(brief)[1];
  const answer = crew({
    ...NOTE,
    contract: { ...NOTE.contract, goal: `A note on ${tag}` },
    work: { "Your task": [write("note.md", "TBD")], "Its review found": [write("note.md", `All about ${tag}.`)] },
  })(request);
  const making = brief.includes("Its review found") ? 5 : 2;
  const phase =
    { contract: 0, plan: 1 }[schema] ??
    (specialistOf(request) === "Writer" ? making + roundsIn(request) : brief.includes("All about") ? 7 : 4);
  const name = `${schema ?? "work"} ${phase} of ${specialistOf(request) ?? "the lead"}`;
  return { tag, name, phase, script: typeof answer === "string" ? { text: answer } : answer };
}
