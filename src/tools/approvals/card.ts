import { stringify } from "yaml";
import { codeBlock, paragraphs } from "../../core/markdown/write.ts";
import type { Button, Reply, Text } from "../../core/reply.ts";
import { clip } from "../../core/text.ts";
import type { Words } from "../../core/words/index.ts";
import { withCaveat } from "../../memory/citation.ts";
import type { Approval } from "./records.ts";

export const APPROVAL = "approval";
export const CHOICES = ["approve", "edit", "reject", "share"] as const;
const LONGEST_SHOWN = 3000;

/** Characters that take no room are spelled out, since a person cannot agree to what they cannot see. */
export const exactly = (value: unknown): string =>
  stringify(value, { lineWidth: 0 })
    .trimEnd()
    .replaceAll(
      /(?![\n\t])[\p{Cf}\p{Cc}\p{Variation_Selector}]/gu,
      (unseen) => `\\u{${unseen.codePointAt(0)?.toString(16)}}`,
    );

const request = ({ approvals: say }: Words, approval: Approval): Text =>
  paragraphs(
    say.title(approval),
    codeBlock(clip(approval.shown, LONGEST_SHOWN)),
    approval.shown.length > LONGEST_SHOWN && say.wholeInFile,
  );

/** `editor` is the name of whoever has pressed Edit. `canShare` offers to bring in an admin. */
export function openCard(words: Words, approval: Approval, { editor = "", canShare = false } = {}): Reply {
  const say = words.approvals;
  const { id, doubt, shown } = approval;
  const button = (label: string, choice: (typeof CHOICES)[number]): Button => ({
    label,
    action: APPROVAL,
    value: { id, choice },
  });
  const edit = doubt.because === "heldResult" ? [] : [button(say.edit, "edit")];
  const decisions =
    doubt.because === "unknown"
      ? [button(say.happened, "approve"), button(say.didNotHappen, "reject")]
      : [button(say.approve, "approve"), ...edit, button(say.reject, "reject")];
  const card = {
    ...paragraphs(request(words, approval), say.grounds(approval), editor ? say.editing(editor) : say.terms(approval)),
    buttons: canShare ? [decisions, [button(say.share, "share")]] : [decisions],
    files: shown.length > LONGEST_SHOWN ? [{ name: `${approval.tool}.txt`, text: shown }] : undefined,
  };
  return withCaveat(card, approval.shaky, words);
}

export const closedCard = (words: Words, approval: Approval, by: string, note = ""): Reply =>
  paragraphs(request(words, approval), words.approvals.closed(approval, by, note));
