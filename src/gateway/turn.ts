import { chat } from "../agents/chat.ts";
import type { Skill } from "../agents/library.ts";
import { newTask } from "../agents/loop/task.ts";
import { chatPrompt } from "../agents/prompt.ts";
import { compact } from "../automation/compaction.ts";
import { keepSession } from "../automation/sessions.ts";
import { Failure } from "../core/errors.ts";
import { lines } from "../core/markdown/write.ts";
import type { Reply } from "../core/reply.ts";
import { answerOf } from "../outbox/address.ts";
import type { Step, Workflow } from "../runs/port.ts";
import type { Db } from "../store/db.ts";
import type { SkillInput } from "../workflows/skill-input.ts";
import { tookAsChange } from "./expected.ts";
import type { Gateway } from "./gateway.ts";
import { gather } from "./gather.ts";
import { proposeTool } from "./proposal.ts";
import type { Recollected } from "./recollect.ts";
import { recollect } from "./recollect.ts";
import type { Turn } from "./start-turn.ts";

/** The first keeps the request for a short question in a new session within 6 KB. */
const BACKGROUND_TOKENS = { chat: 750, skill: 2000 };
const INSTRUCTION_TOKENS = 700;

/** The handling of one message that woke the bot and is not a command. */
export const turn =
  (gateway: Gateway): Workflow<Turn> =>
  async (run, input) => {
    const { db, model, outbox, runs, library } = gateway;
    const { message, route, by } = input;
    const skill: Skill | undefined = library.skills.find(({ name }) => route.to === "skill" && name === route.name);
    const say = (reply: Reply): Promise<void> => run.step("say", () => outbox.post(db, answerOf(run), reply));

    if (!model.configured && !skill?.workflow) throw new Failure({ kind: "noModel" });
    if (skill?.workflow && skill.standsAlone && route.to === "skill") {
      const workflow = skill.workflow;
      return run.step("start the skill", () =>
        runs.start(workflow, { input: route.input }, { id: `${skill.name} for ${run.id}`, origin: run.origin }),
      );
    }
    if (route.to === "chat" && route.perhaps && (await tookAsChange(gateway, run, message, route.perhaps))) return;
    const gathered = await gather(gateway, run, message, skill?.takesFiles);
    const { text, files, images, remarks } = gathered;
    if (remarks.length > 0 && !text && files.length + images.length === 0) return say(lines(...remarks));

    const look = (): Promise<Recollected & { answerTokens: number }> =>
      run.step("context", async (step) => {
        const { prompt, answer, tight } = await model.room(run.origin, "default");
        const recollected = await recollect(gateway, step, message, gathered, {
          background: BACKGROUND_TOKENS[skill ? "skill" : "chat"] / (tight ? 2 : 1),
          room: prompt - INSTRUCTION_TOKENS,
        });
        const reason = `woken by ${by}, routed to ${skill?.name ?? "chat"}${tight ? ", trimmed near a budget's limit" : ""}`;
        recollected.context.sources.push(...(input.sources ?? []));
        step.trace({ input: message, reason, sources: recollected.context.sources });
        return { ...recollected, answerTokens: answer };
      });
    const first = await look();
    const { overflow } = first.context;
    if (overflow) await run.step("compact", (step) => compact(gateway, step, first.session, overflow / 3));
    const { context, session, answerTokens } = overflow ? await look() : first;
    const origin = { ...run.origin, session: session.id };
    async function close(tx: Db, step: Step): Promise<void> {
      if (!origin.background) await keepSession(gateway, tx, session, origin);
      step.log.info({ session: session.id, by }, "A turn is done");
    }

    if (skill?.workflow && route.to === "skill") {
      const asked: SkillInput = {
        input: route.input || (message.quote?.text ?? ""),
        context,
        attachments: gathered.kept,
      };
      const workflow = skill.workflow;
      return run.step("start the skill", (step) =>
        db.atomically(async (tx) => {
          await close(tx, step);
          if (remarks.length > 0) await outbox.post(tx, answerOf(run), lines(...remarks));
          await runs.start(workflow, asked, { id: `${skill.name} for ${run.id}`, origin, tx });
        }),
      );
    }

    const mayPropose = !skill && !origin.background && !input.plainly && library.skills.length > 0;
    const tools = mayPropose ? [...gateway.tools, proposeTool(library.skills, input, origin)] : gateway.tools;
    const task = newTask({
      id: origin.event,
      grants: tools.map(({ name }) => name),
      tier: "default",
      answerTokens,
      opening: chatPrompt(library.self, context, skill?.body),
      images,
      sources: context.sources,
      evidence: context.evidence,
      exposure: { ...context.exposure, outside: context.exposure.outside || images.length > 0 },
    });
    await chat({ ...gateway, tools }, run, task, { origin, remarks, close });
  };
