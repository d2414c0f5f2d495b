import { z } from "zod";
import { respond } from "../../agents/question.ts";
import type { Services } from "../../agents/services.ts";
import type { Button } from "../../core/reply.ts";
import { withoutButton } from "../../core/reply.ts";
import { findWork, mayDirect } from "../../memory/works.ts";
import type { Action } from "../../people/call.ts";
import { action } from "../../people/call.ts";
import { expectWords } from "../../people/expecting.ts";

const SPRINT = "sprint";
const Choice = z.object({ id: z.string(), choice: z.enum(["approve", "edit", "reject", "revise", "publish"]) });

export const button = (label: string, id: string, choice: z.infer<typeof Choice>["choice"]): Button => ({
  label,
  action: SPRINT,
  value: { id, choice },
});

/** The buttons under a plan and under a delivery. */
export const sprintAction = (services: Services): Action =>
  action({
    name: SPRINT,
    value: Choice,
    async press(call, { id, choice }) {
      const { tx, person, origin, words } = call;
      const work = await findWork(tx, call.audience, id);
      if (work?.kind !== "sprint") return { notice: words.turn.buttonGone };
      if (!mayDirect(person, work)) return { notice: words.work.notYours };

      if (choice === "approve" || choice === "reject")
        return (await respond(services, call, work.run, { text: "", choice })) ? {} : { notice: words.turn.buttonGone };
      if (choice === "publish") {
        if (work.status !== "done") return { notice: words.turn.buttonGone };
        await services.runs.start("publication", work.record, {
          id: `publication ${origin.event}`,
          origin: { ...origin, skill: "sprint" },
          tx,
        });
        return { card: withoutButton(call.card, words.sprint.publish) };
      }
      await expectWords(call, choice === "edit" ? "answer" : "revise", choice === "edit" ? work.run : id);
      await call.tell(`change ${origin.event}`, origin, () => words.approvals.editing(person.name));
      return {};
    },
  });
