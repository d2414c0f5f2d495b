import { structuredPatch } from "diff";
import { type Redact, redactAll } from "../../core/redact.ts";
import { type Asked, askedBy } from "../../model/calls.ts";
import { messageText, troubleText } from "../runs/text.ts";
import type { Exchange, Played, Replayed } from "./replay.ts";

export interface Divergence {
  what: string;
  /** From the record to today, in the unified format. */
  diff?: string;
}

/** Everything in a request that could change its answer. */
function requestText({ tier, pinned, model, maxTokens, messages, tools = [], format }: Asked): string {
  const json = (value: unknown): string => JSON.stringify(value, null, 2);
  const parts = [
    `[request] ${model ?? `the ${tier} tier`}${pinned ? ", pinned" : ""}, at most ${maxTokens} tokens`,
    ...messages.map(messageText),
    ...tools.map(({ name, description, parameters }) => `[tool ${name}] ${description}\n${json(parameters)}`),
    ...(format ? [`[schema ${format.name}]\n${json(format.schema)}`] : []),
  ];
  return `${parts.join("\n")}\n`;
}

function diffOf(was: string, now: string): string {
  const { hunks } = structuredPatch("", "", was, now, "", "", { context: 2 });
  return hunks
    .flatMap((hunk) => [`@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`, ...hunk.lines])
    .join("\n");
}

function inExchange({ was, now }: Exchange, redact: Redact): Divergence[] {
  if (!now) return [{ what: "It no longer makes a request that it made then." }];
  const today = requestText(redactAll(redact, askedBy(now)));
  if (!was) return [{ what: "It makes a request that it did not make then.", diff: diffOf("", today) }];
  const diff = diffOf(requestText(redactAll(redact, was)), today);
  return diff ? [{ what: "Its request to the model differs.", diff }] : [];
}

export const divergencesIn = ({ exchanges, trouble }: Played, redact: Redact): Divergence[] =>
  trouble
    ? [{ what: `It fails today (${troubleText(trouble)}).` }]
    : exchanges.flatMap((exchange) => inExchange(exchange, redact));

/** Undefined if the run took the recorded steps to the recorded end. */
export function departureOf({ run, departure }: Replayed): Divergence | undefined {
  if (!departure) return undefined;
  if (departure.at === "workflow")
    return {
      what: departure.now ? `Today it would be a ${departure.now} run.` : `There is no ${run.name} workflow today.`,
    };
  if (departure.at === "end") {
    const [was, now] = [departure.was, departure.now].map((trouble) =>
      trouble ? `fails (${troubleText(trouble)})` : "is done",
    );
    return { what: "It ends differently.", diff: `-${was}\n+${now}` };
  }
  const { position, was = "(the end)", now = "(the end)" } = departure;
  return { what: `Step ${position + 1} is another, so nothing after it can be compared.`, diff: `-${was}\n+${now}` };
}
