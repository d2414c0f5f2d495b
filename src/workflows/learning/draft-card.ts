import { createTwoFilesPatch, OMIT_HEADERS } from "diff";
import { z } from "zod";
import { codeBlock, paragraphs } from "../../core/markdown/write.ts";
import type { Button, Reply, Text } from "../../core/reply.ts";
import type { Words } from "../../core/words/index.ts";
import { answerId } from "../../memory/history.ts";
import type { Version } from "../../memory/learning/versions.ts";
import { changeVersion, dropVersion, findDraft } from "../../memory/learning/versions.ts";
import { dropNotices } from "../../memory/notices.ts";
import { recordSources } from "../../memory/sources.ts";
import { action } from "../../people/call.ts";
import { admins, isAdmin } from "../../people/directory.ts";

const DECIDE = "skill draft";
const Choice = z.object({
  id: z.string(),
  choice: z.enum(["approve", "show", "discard"]),
  before: z.string().optional(),
});

/** The lines that differ, with two around each. */
export const diffOf = (before: string, after: string): string =>
  createTwoFilesPatch("", "", before, after, "", "", { context: 2, headerOptions: OMIT_HEADERS }).trimEnd();

/** The whole text of a new skill, or what would change in one that exists. `unseen` means that no admin is in its chat. */
export function draftCard(
  { skills: say, approvals }: Words,
  version: Version,
  before: string | undefined,
  unseen: boolean,
): Reply {
  const { id, skill, authorName } = version;
  const text = version.text ?? "";
  const button = (label: string, choice: z.infer<typeof Choice>["choice"]): Button => ({
    label,
    action: DECIDE,
    value: { id, choice, before: choice === "show" ? before : undefined },
  });
  return {
    ...paragraphs(
      say.draft(skill, authorName, before !== undefined),
      codeBlock(before ? diffOf(before, text) : text.trim()),
    ),
    buttons: [
      [unseen ? button(say.showAdmins, "show") : button(approvals.approve, "approve"), button(say.discard, "discard")],
    ],
  };
}

export const draftDecision = action({
  name: DECIDE,
  value: Choice,
  async press(call, { id, choice, before }) {
    const { tx, audience, person, words, card, origin, now } = call;
    const draft = await findDraft(tx, audience, id);
    if (!draft) return { notice: words.turn.buttonGone };
    if (!isAdmin(person) && (choice === "approve" || person.id !== draft.author))
      return { notice: words.turn.needs.admin };

    if (choice === "show") {
      await changeVersion(tx, id, { status: "shown" });
      await recordSources(tx, answerId(origin.event), [draft], now);
      for (const admin of await admins(tx))
        await call.tell(`${id} ${admin.id}`, { chat: admin.id }, (theirs) => draftCard(theirs, draft, before, false));
      return { card: paragraphs(card, words.skills.shown) };
    }
    await (choice === "approve" ? changeVersion(tx, id, { status: "live", time: now }) : dropVersion(tx, id));
    await dropNotices(tx, { about: id });
    const outcome = ({ skills: say }: Words): Text =>
      say[choice === "approve" ? "live" : "discarded"](draft.skill, person.name);
    if (draft.status === "shown") await call.tell(`${id} decided`, { chat: draft.scope }, outcome);
    return { card: paragraphs(card, outcome(words)) };
  },
});
