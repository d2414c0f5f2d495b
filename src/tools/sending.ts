import { basename } from "node:path/posix";
import { z } from "zod";
import { SECOND } from "../core/clock.ts";
import { md, paragraphs } from "../core/markdown/write.ts";
import { type DeskDeps, deskAt } from "../outbox/desk.ts";
import { isAdmin } from "../people/directory.ts";
import { groupsCalled } from "../people/lookup.ts";
import { isMember, type MembershipDeps } from "../people/membership.ts";
import { type Tool, ToolError, tool } from "./tool.ts";

type Deps = DeskDeps & MembershipDeps;

const sendFile = ({ db, outbox }: Deps): Tool =>
  tool({
    name: "send_file",
    description: "Send a text file from your folder to this chat.",
    input: z.object({ path: z.string().min(1).max(300) }),
    timeoutMs: 10 * SECOND,
    nature: () => ({ risk: "write", reach: "run", idempotent: true, reversible: false }),
    async run({ path }, { step, workspace }) {
      const file = { name: basename(path), text: await workspace.read(path) };
      if (!file.text) throw new ToolError(`${path} is empty.`);
      await outbox.post(db, { ...step.origin, key: step.key }, { ...md`📎 ${file.name}`, files: [file] });
      return { text: `Sent ${file.name}.` };
    },
  });

const post = (deps: Deps): Tool =>
  tool({
    name: "post",
    description: "Post a message to another group, named by its title.",
    input: z.object({ chat: z.string().min(1).max(200), text: z.string().min(1).max(3000) }),
    timeoutMs: 10 * SECOND,
    nature: () => ({ risk: "dangerous", reach: "outside", idempotent: true, reversible: false }),
    async resolve({ chat, text }, { scene: { person } }) {
      const reachable = [];
      for (const group of await groupsCalled(deps.db, idIn(chat))) {
        const allowed = isAdmin(person) || (await isMember(deps, person.id, group.id));
        if (group.status === "enabled" && allowed) reachable.push(`${group.title} (${group.id})`);
      }
      const [only, ...others] = reachable;
      if (!only) throw new ToolError(`${person.name} is in no group called ${JSON.stringify(chat)} where I can post.`);
      if (others.length > 0) throw new ToolError(`Several groups have that name. Use one of: ${reachable.join(", ")}.`);
      return { chat: only, text };
    },
    async run({ chat, text }, { step, scene }) {
      await deskAt(deps, deps.db, step.origin.event).tell(step.key, { chat: idIn(chat) }, (words) =>
        paragraphs(words.tools.postedFor(scene.person.name), { markdown: text }),
      );
      return { text: `Posted to ${chat}.` };
    },
  });

/** A card shows a group as `Title (id)`, and the id decides. */
const idIn = (chat: string): string => /\((\w+:[\w-]+)\)$/.exec(chat)?.[1] ?? chat;

export const sendingTools = (deps: Deps): Tool[] => [sendFile(deps), post(deps)];
