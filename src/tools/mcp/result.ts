import type { CallToolResult, ContentBlock } from "@modelcontextprotocol/client";
import type { Result } from "../tool.ts";

export function resultOf({ content, structuredContent, isError }: CallToolResult): Result {
  const parts = content.map(textOf);
  // A server that sends both repeats the structure in the text.
  if (structuredContent !== undefined && !content.some(({ type }) => type === "text")) {
    parts.push(JSON.stringify(structuredContent));
  }
  return { text: parts.join("\n") || "(no output)", failed: isError === true, outside: true };
}

function textOf(block: ContentBlock): string {
  switch (block.type) {
    case "text":
      return block.text;
    case "resource":
      return "text" in block.resource ? block.resource.text : `[binary file ${block.resource.uri}, not shown]`;
    case "resource_link":
      return `[${block.name}: ${block.uri}]`;
    default:
      return `[${block.mimeType}, not shown]`;
  }
}
