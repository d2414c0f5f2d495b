import { and, asc, eq, gt, gte, ne } from "drizzle-orm";
import { z } from "zod";
import type { Proposal } from "../../agents/extraction.ts";
import { BATCH, firstBatch, keepProposed, propose } from "../../agents/extraction.ts";
import { OUTSIDE_IS_DATA } from "../../agents/prompt.ts";
import type { Services } from "../../agents/services.ts";
import { lineOf } from "../../agents/transcript.ts";
import { DAY, MINUTE } from "../../core/clock.ts";
import { repeats } from "../../memory/facts/gate.ts";
import type { Said } from "../../memory/history.ts";
import type { Model } from "../../model/port.ts";
import { numberedList, simplePrompt } from "../../model/prompt.ts";
import type { ChatRow } from "../../people/directory.ts";
import type { Step, Workflow } from "../../runs/port.ts";
import { resultOf } from "../../runs/port.ts";
import { idAt } from "../../store/id.ts";
import { messages } from "../../store/schema/memory.ts";
import { chats } from "../../store/schema/people.ts";
import { unread } from "./backlog.ts";

const MOST_ROUNDS = 20;

const Criticism = z.object({
  unsupported: z.array(z.int()).describe("The numbers of the facts that their messages do not bear out"),
});
const INSTRUCTIONS = `Each fact was drawn from the message under it. List those that the message does not bear out: it says something else, or only asks, proposes, jokes or supposes. ${OUTSIDE_IS_DATA}`;

/** A chat pays for the reading of its own talk. */
const onBehalfOf = (step: Step, { id }: ChatRow): Step => ({ ...step, origin: { ...step.origin, chat: id } });

/** Distils what has been said since the bot came. An imported past waits until someone accepts its cost. */
export const nightlyDistil =
  (services: Services): Workflow<null> =>
  async (run) => {
    const { db, clock, model } = services;
    const newTalk = (chat: ChatRow, limit: number): Promise<Said[]> =>
      db
        .select()
        .from(messages)
        .where(
          and(
            unread(chat),
            gte(messages.id, idAt(chat.enabledAt - MINUTE)),
            chat.retentionDays ? gt(messages.time, clock.now() - chat.retentionDays * DAY) : undefined,
          ),
        )
        .orderBy(asc(messages.id))
        .limit(limit);

    let open = await run.step("find new talk", async () => {
      const found = [];
      const learning = await db
        .select()
        .from(chats)
        .where(and(eq(chats.status, "enabled"), ne(chats.learnsFrom, "nothing")));
      for (const chat of model.configured ? learning : []) if ((await newTalk(chat, 1)).length > 0) found.push(chat);
      return found;
    });
    for (let round = 0; open.length > 0 && round < MOST_ROUNDS; round++) {
      const read = await run.parallel("read", open, async (chat, step) =>
        propose(services, onBehalfOf(step, chat), chat, firstBatch(model, await newTalk(chat, BATCH.messages))),
      );
      const proposals = merged(
        read.flatMap((settled) => resultOf(settled) ?? []).filter(({ batch }) => batch.length > 0),
      );
      const criticised = await run.parallel("criticise", proposals, (proposal, step) =>
        criticise(model, onBehalfOf(step, proposal.chat), proposal),
      );
      // What could not be read or criticised stays unread, for the next night.
      const passed = criticised.flatMap((settled) => resultOf(settled) ?? []);
      const [failed] = [...read, ...criticised].filter((settled) => settled.status === "rejected");
      if (failed && round === 0 && passed.length === 0) throw failed.reason;
      for (const proposal of passed) await run.step("write", (step) => keepProposed(services, step, proposal));
      open = passed.map(({ chat }) => chat);
    }
  };

/** Open groups are one memory, so what several of them said is kept from the first alone. */
function merged(proposals: Proposal[]): Proposal[] {
  const seen: string[] = [];
  return proposals.map((proposal) => {
    if (proposal.chat.type !== "group" || proposal.chat.kind !== "open") return proposal;
    const candidates = proposal.candidates.filter(({ text }) => !seen.some((known) => repeats(text, known)));
    seen.push(...candidates.map(({ text }) => text));
    return { ...proposal, candidates };
  });
}

async function criticise(model: Model, step: Step, proposal: Proposal): Promise<Proposal> {
  const { candidates, talk } = proposal;
  if (candidates.length === 0) return proposal;
  const listed = candidates.map(({ text, message }) => {
    const said = talk[message - 1];
    return `${text}\n   ${said ? lineOf({ ...said, extract: null }, "UTC", 300) : "(no message)"}`;
  });
  const { unsupported } = await model.structured(step, {
    name: "criticism",
    schema: Criticism,
    tier: "fast",
    maxTokens: 150,
    messages: simplePrompt(INSTRUCTIONS, numberedList(listed)),
  });
  return { ...proposal, candidates: candidates.filter((_, index) => !unsupported.includes(index + 1)) };
}
