import { describe } from "vitest";
import { agentAt, deliver, SECRET } from "../support/ways-in.ts";
import { intakeContract } from "./intake.ts";

describe("intake of webhooks", () =>
  intakeContract(({ ira, url }) => ({
    yaml: `webhooks: {ci: {secret: ${SECRET}, chat: "${ira.id}"}}`,
    async send(id, text) {
      const { status } = await deliver(`${url}/hooks/ci`, text, { "x-github-delivery": `delivery-${id}` });
      return () => status === 202;
    },
  })));

describe("intake of tasks", () =>
  intakeContract(({ url }) => ({
    yaml: `a2a: {planner: {token: ${SECRET}}}`,
    async send(id, text) {
      const agent = await agentAt(url, SECRET);
      const task = await agent.send(text, { messageId: `message-${id}`, wait: false }).catch(() => undefined);
      return () => task !== undefined;
    },
  })));
