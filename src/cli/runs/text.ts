import stringWidth from "string-width";
import { dollarsText } from "../../core/budget.ts";
import { MINUTE, SECOND } from "../../core/clock.ts";
import type { Trouble } from "../../core/errors.ts";
import { durationText } from "../../core/time.ts";
import type { Answered } from "../../model/calls.ts";
import type { PromptMessage, ToolCall } from "../../model/port.ts";

export const indent = (text: string, by: string): string => text.replaceAll(/^(?=.)/gm, by);

export const costText = (micros: number | null): string => (micros === null ? "-" : dollarsText(micros));

export function timeText(ms: number): string {
  if (ms < SECOND) return `${Math.round(ms)}ms`;
  return ms < 2 * MINUTE ? `${(ms / SECOND).toFixed(1)}s` : durationText(ms);
}

export const troubleText = ({ kind, ...rest }: Trouble): string =>
  "detail" in rest ? `${kind}: ${rest.detail}` : kind;

/** Columns that line up, in Chinese too. */
export function table(rows: string[][]): string {
  const widths = rows[0]?.map((_, column) =>
    rows.reduce((most, row) => Math.max(most, stringWidth(row[column] ?? "")), 0),
  );
  const padded = (cell: string, column: number): string =>
    cell + " ".repeat((widths?.[column] ?? 0) - stringWidth(cell));
  return rows.map((row) => row.map(padded).join("  ").trimEnd()).join("\n");
}

const callText = ({ name, arguments: given }: ToolCall): string => `→ ${name} ${given}`;

const saidText = ({ text, toolCalls = [] }: { text: string; toolCalls?: ToolCall[] }): string =>
  [text, ...toolCalls.map(callText)].filter(Boolean).join("\n");

export const messageText = (message: PromptMessage): string => `[${message.role}] ${saidText(message)}`;

export function answerText(answered: Answered): string {
  if ("trouble" in answered) return `Failed (${troubleText(answered.trouble)})`;
  return "completion" in answered ? saidText(answered.completion) : JSON.stringify(answered.value, null, 2);
}
