import { readFileSync } from "node:fs";
import { expect, it } from "vitest";

/** How a row begins, the file below `src/` that holds its limits, and their names there. */
const SOURCES = [
  ["A message, command", "gateway/messages", "LONGEST_TEXT"],
  ["Unanswered", "gateway/flood", "MOST_UNANSWERED"],
  ["Files of one message", "agents/attachments", "MOST_ATTACHMENTS"],
  ["Images of one", "gateway/gather", "MOST_IMAGE_BYTES"],
  ["An image", "agents/attachments", "image"],
  ["A voice note", "agents/attachments", "voice"],
  ["A PDF", "agents/attachments", "pdf"],
  ["A text file", "agents/attachments", "text"],
  ["Reading a PDF", "core/pdf", "MOST_MEMORY LONGEST_READING"],
  ["Text of a message", "gateway/gather", "MOST_FILE_TOKENS"],
  ["A file for a sprint", "workflows/sprint/files", "file"],
  ["A zip for a sprint", "workflows/sprint/files", "MOST_UNPACKED unpacked"],
  ["A search query", "memory/search/question", "LONGEST_QUESTION"],
  ["What follows `/digest", "workflows/digest/request", "LONGEST_REQUEST"],
  ["Talk in one digest", "workflows/digest/reading", "MOST_MESSAGES"],
  ["What follows `/budget", "model/budget/command", "LONGEST_ARGS"],
  ["A note on an approval", "tools/approvals/answering", "LONGEST_NOTE"],
  ["A stand-up", "workflows/standup", "MOST_ASKED LONGEST_UPDATE"],
  ["A loop", "workflows/goal/requests", "MOST_ROUNDS"],
  ["A fact", "memory/facts/gate", "LONGEST_FACT"],
  ["A note |", "memory/note-command", "LONGEST_NOTE LONGEST_TOPIC"],
  ["Notes written", "memory/note-command", "MOST_NOTES"],
  ["Instructions", "memory/instructions", "ROOM"],
  ["A profile", "memory/profiles", "MOST_ENTRIES LONGEST_ENTRY"],
  ["A group's keywords", "people/waking", "MOST_KEYWORDS LONGEST_KEYWORD"],
  ["A reminder", "automation/schedules/setting", "LONGEST_ARGS"],
  ["Reminders", "automation/schedules/setting", "MOST_EACH"],
  ["A persona added", "agents/persona-command", "LONGEST_PERSONA"],
  ["A request from a webhook", "core/requests", "LARGEST_BODY"],
  ["A request from Slack", "channels/slack/http", "BODY_LIMIT"],
  ["Nesting of JSON", "core/json", "DEEPEST_JSON"],
  ["Calls of one agent", "channels/a2a/index", "MOST_A_MINUTE"],
  ["An agent's unfinished", "gateway/tasks/orders", "MOST_UNFINISHED"],
  ["A dashboard form", "dashboard/app", "LARGEST_FORM"],
  ["A dashboard search", "dashboard/pages/memory", "LONGEST_QUERY"],
  ["A mail |", "channels/mail/letter", "LARGEST_MAIL MOST_LINES"],
  ["A mail's text", "channels/mail/letter", "body attachment MOST_ATTACHMENTS"],
  ["Parsing HTML", "core/html", "PARSE_MS"],
  ["A model's answer", "model/received", "LONGEST_STREAM"],
  ["One response", "core/bounded-fetch", "LARGEST_ANSWER"],
  ["Tool calls", "agents/loop/batch", "MOST_CALLS"],
  ["A tool's result", "tools/execute", "LONGEST_RESULT"],
  ["An MCP tool's schema", "tools/mcp/tools", "MOST_SCHEMA_BYTES"],
  ["A web page's text", "tools/web/page", "MOST_CHARACTERS"],
  ["What an operator's hook", "automation/operator-hooks", "LONGEST_OUTPUT"],
  ["What a sandboxed", "tools/workspace/limits", "outputBytes"],
  ["A file in a workspace", "tools/workspace/limits", "fileBytes readBytes"],
  ["A workspace", "tools/workspace/limits", "diskBytes entries"],
  ["A reply", "outbox/delivery", "LONGEST_MESSAGE"],
  ["Marks of emphasis", "core/markdown/parse", "MOST_MARKS"],
  ["A line of JSON Lines", "memory/import/reading", "LARGEST_RECORD"],
  ["Messages that come before", "memory/import/telegram/stream", "MOST_WAITING"],
  ["An imported message", "memory/import/store", "LONGEST_TEXT"],
  ["`.env`", "cli/environment", "LARGEST_FILE"],
  ["A skill, persona", "agents/library-files", "LARGEST_FILE"],
  ["Its front matter", "agents/front-matter", "LONGEST_FRONT_MATTER"],
  ["Nesting of YAML", "core/yaml", "DEEPEST"],
  ["A skill's other files", "agents/skills/resources", "MOST_FILES LARGEST_FILE"],
];

const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");

it("gives each limit as the code has it", () => {
  const rows = read("docs/limits.md").split("\n");
  for (const [opening, file, names] of SOURCES) {
    const stated = rows.find((row) => row.startsWith(`| ${opening}`))?.split("|")[2] ?? "";
    for (const name of names.split(" ")) {
      // The table uses the unit that the code multiplies by, as in `20 * SECOND`.
      const [, figure] = new RegExp(`\\b${name}(?: =|:) (\\d[\\d_]*|MIB)`).exec(read(`src/${file}.ts`)) ?? [];
      const inCode = figure?.replaceAll("_", "").replace("MIB", "1");
      expect.soft(stated.replaceAll(",", "").match(/\d+/g) ?? [], `${opening}: ${name} in ${file}`).toContain(inCode);
    }
  }
});
