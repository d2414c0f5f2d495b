import { AgentCard } from "@a2a-js/sdk";
import { about } from "../../core/package.ts";

/** The first is for a message that names none. */
export const SKILLS = [
  {
    id: "roundtable",
    name: "Roundtable",
    description:
      "Argues an open decision from several sides, and returns a recommendation with its vote and the dissent. It is what a message gets that names no skill.",
    tags: ["decision", "debate"],
    examples: ["Postgres or SQLite for a service with 50 users?"],
  },
  {
    id: "sprint",
    name: "Sprint",
    description:
      'Writes, researches or codes to a plan, has it reviewed, and returns the files. Begin the message with "sprint", or set metadata.skill. Answer its plan with "approve", "reject" or a change.',
    tags: ["writing", "research", "code"],
    examples: ["sprint a one-page launch announcement for our customers"],
  },
] as const;

export const agentCard = (url: string): AgentCard =>
  AgentCard.fromJSON({
    name: "Samovar",
    description: "A team's resident bot. It argues decisions and does reviewed work.",
    version: about().version,
    supportedInterfaces: [{ url, protocolBinding: "JSONRPC", protocolVersion: "1.0" }],
    capabilities: { streaming: true, pushNotifications: false },
    securitySchemes: { token: { httpAuthSecurityScheme: { scheme: "Bearer" } } },
    securityRequirements: [{ schemes: { token: { list: [] } } }],
    defaultInputModes: ["text/plain", "text/markdown", "application/json"],
    defaultOutputModes: ["text/markdown", "text/plain", "application/octet-stream"],
    skills: SKILLS,
  });
