import { giveAnswer } from "../agents/answer.ts";
import { answerTokens, chat, type Outcome } from "../agents/chat.ts";
import type { Skill } from "../agents/library.ts";
import { keepSession } from "../automation/sessions.ts";
import { Failure } from "../core/errors.ts";
import { lines, paragraphs } from "../core/markdown/write.ts";
import type { Reply } from "../core/reply.ts";
import { answerOf } from "../outbox/address.ts";
import type { Step, Workflow } from "../runs/port.ts";
import type { Db } from "../store/db.ts";
import type { SkillInput } from "../workflows/skill-input.ts";
import { download } from "./attachments.ts";
import type { Gateway } from "./gateway.ts";
import { gather } from "./gather.ts";
import { proposalCard } from "./proposal.ts";
import { recollect } from "./recollect.ts";
import type { Turn } from "./start-turn.ts";

/** The first keeps the request for a short question in a new session within 6 KB. */
const BACKGROUND_TOKENS = { chat: 1000, skill: 2000 };
const INSTRUCTION_TOKENS = 700;

/** The handling of one message that woke the bot and is not a command. */
export const turn =
  (gateway: Gateway): Workflow<Turn> =>
  async (run, input) => {
    const { db, model, outbox, voices, runs, library } = gateway;
    const { message, route, by } = input;
    const skill: Skill | undefined = library.skills.find(({ name }) => route.to === "skill" && name === route.name);
    const topic = route.to === "skill" ? route.input || message.quote?.text : undefined;
    const say = (reply: Reply): Promise<void> => run.step("say", () => outbox.post(db, answerOf(run), reply));
    if (!model.configured) throw new Failure({ kind: "noModel" });
    if (skill?.workflow && !topic) return say((await voices.scene(db, run.origin)).words.turn.skillUsage(skill.name));

    const gathered = await gather(gateway, run, message);
    const { text, files, images, remarks } = gathered;
    if (remarks.length > 0 && !text && files.length + images.length === 0) return say(lines(...remarks));

    const { context, session } = await run.step("context", async (step) => {
      const background = BACKGROUND_TOKENS[skill ? "skill" : "chat"];
      const recollected = await recollect(gateway, step, message, gathered, {
        background,
        reserved: INSTRUCTION_TOKENS + answerTokens(model),
      });
      step.trace({
        input: message,
        reason: `woken by ${by}, routed to ${skill?.name ?? "chat"}`,
        sources: recollected.context.sources,
      });
      return recollected;
    });
    const origin = { ...run.origin, session: session.id };
    const conclude = (name: string, work: (tx: Db, step: Step) => Promise<void>): Promise<void> =>
      run.step(name, async (step) => {
        await db.atomically(async (tx) => {
          await keepSession(gateway, tx, session, origin);
          await work(tx, step);
        });
        step.log.info({ session: session.id, by }, "A turn is done");
      });

    if (skill?.workflow && topic) {
      const asked: SkillInput = { input: topic, context };
      const workflow = skill.workflow;
      return conclude("start the skill", async (tx) => {
        if (remarks.length > 0) await outbox.post(tx, answerOf(run), lines(...remarks));
        await runs.start(workflow, asked, { id: `${skill.name} for ${run.id}`, origin, tx });
      });
    }

    const outcome: Outcome = await chat(gateway, run, {
      context,
      skill,
      mayPropose: !skill && !input.plainly,
      images: (step) =>
        Promise.all(
          images.map(async (image) => ({
            mime: image.mime ?? "image/jpeg",
            bytes: await download(gateway, step, image),
          })),
        ),
    });
    await conclude("answer", async (tx, step) => {
      const { words } = await voices.scene(tx, origin);
      if ("proposal" in outcome)
        return outbox.post(tx, answerOf(run), proposalCard(words, outcome.proposal, input, origin));
      const reply = { ...outcome.reply, ...paragraphs(remarks.length > 0 && lines(...remarks), outcome.reply) };
      await giveAnswer(gateway, tx, step, reply, { said: outcome.said, sources: context.sources });
    });
  };
