import { hash } from "node:crypto";

const LONGEST_NAME = 64;
const LONGEST_SERVER = 24;

/** Depends on nothing but `name`, so that a call approved before a restart means the same tool after it. */
function respelt(name: string, room: number): string {
  const digest = hash("sha256", name).slice(0, 8);
  return `${name.replaceAll(/[^a-z\d]+/gi, "-").slice(0, room - digest.length - 1)}-${digest}`.replace(/^-+/, "");
}

/** How the names of a server's tools begin. No server's prefix begins another's. */
export function prefixOf(server: string): string {
  const plain = server.length <= LONGEST_SERVER && /^[a-z\d-]+(_[a-z\d-]+)*$/i.test(server);
  return `${plain ? server : respelt(server, LONGEST_SERVER)}__`;
}

/** `server__tool`, in the characters and length that OpenAI accepts. */
export function toolName(server: string, tool: string): string {
  const prefix = prefixOf(server);
  const room = LONGEST_NAME - prefix.length;
  return prefix + (tool.length <= room && /^[\w-]+$/.test(tool) ? tool : respelt(tool, room));
}
