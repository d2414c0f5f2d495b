import { z } from "zod";
import type { Button, Text } from "../core/reply.ts";
import type { Source } from "../core/source.ts";
import { fold } from "../core/text.ts";
import type { Words } from "../core/words/index.ts";
import { mayDirect } from "../memory/works.ts";
import type { Action } from "../people/call.ts";
import { action } from "../people/call.ts";
import type { Run } from "../runs/port.ts";
import { type Answered, askTheAsker, respond } from "./question.ts";
import type { Services } from "./services.ts";

const AGREES =
  /^((approved?|yes|yep|sure|ok(ay)?|go( ahead)?|do it|start|lgtm|(looks|sounds) good|👍|批准|同意|开始|好的?|可以)([\s,，]+(please|thanks))?[\s,.!，。！]*){1,3}$/u;

const REFUSES = /^(reject(ed)?|no(pe)?|cancel|拒绝|不要|取消)([\s,，]+thanks?( you)?)?[.!。！]*$/;

/** What a button, or a word that says the same, has decided. */
export const choiceOf = ({ choice, text }: Pick<Answered, "choice" | "text">): Answered["choice"] =>
  choice ?? (AGREES.test(fold(text)) ? "approve" : REFUSES.test(fold(text)) ? "reject" : undefined);

const Choice = z.object({ asker: z.string(), choice: z.enum(["approve", "reject", "edit"]) });

/** A button that answers the question on whose card it is. */
export const choiceButton = ({ origin }: Run, label: string, choice: z.infer<typeof Choice>["choice"]): Button => ({
  label,
  action: "terms",
  value: { asker: origin.person, choice },
});

/** Shows what a run means to do and spend. True if its asker, or an admin, lets it. */
export async function mayGoAhead(
  services: Services,
  run: Run,
  words: Words,
  terms: Text,
  sources: Source[],
): Promise<boolean> {
  const answer = await askTheAsker(
    services,
    run,
    {
      ...terms,
      buttons: [[choiceButton(run, words.turn.start, "approve"), choiceButton(run, words.approvals.reject, "reject")]],
    },
    sources,
  );
  return answer !== undefined && choiceOf(answer) === "approve";
}

export const termsAction = (services: Services): Action =>
  action({
    name: "terms",
    value: Choice,
    async press(call, { asker, choice }) {
      if (!mayDirect(call.person, { asker })) return { notice: call.words.work.notYours };
      return (await respond(services, call, call.key, { text: "", choice }))
        ? {}
        : { notice: call.words.turn.buttonGone };
    },
  });
