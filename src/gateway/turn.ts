import { chat } from "../agents/chat.ts";
import type { Skill } from "../agents/library.ts";
import { newTask } from "../agents/loop/task.ts";
import { chatPrompt } from "../agents/prompt.ts";
import { withCatalogue } from "../agents/skills/catalogue.ts";
import { skillsFor } from "../agents/skills/finding.ts";
import { READ_SKILL, unpack } from "../agents/skills/resources.ts";
import { compact } from "../automation/compaction.ts";
import { keepSession } from "../automation/sessions.ts";
import { Failure } from "../core/errors.ts";
import { lines } from "../core/markdown/write.ts";
import type { Reply } from "../core/reply.ts";
import { estimateTokens } from "../core/text.ts";
import { answerOf } from "../outbox/address.ts";
import { audienceOf } from "../people/audience.ts";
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

type Seen = Recollected & { answerTokens: number };

/** The handling of one message that woke the bot and is not a command. */
export const turn =
  (gateway: Gateway): Workflow<Turn> =>
  async (run, input) => {
    const { db, model, outbox, runs, library } = gateway;
    const { message, route, by } = input;

    const say = (reply: Reply): Promise<void> => run.step("say", () => outbox.post(db, answerOf(run), reply));

    const skill =
      route.to === "skill"
        ? await run.step("find the skill", (step) => skillNamed(gateway, step, route.name), { onReplay: "redo" })
        : undefined;
    if (route.to === "skill" && !skill)
      return say((await gateway.voices.scene(db, run.origin)).words.help.unknown(route.name));
    if (!model.configured && !skill?.workflow) throw new Failure({ kind: "noModel" });
    const sources = [...(input.sources ?? []), ...(skill?.learned ? [skill.learned] : [])];

    if (skill?.inputs.length && !input.briefed && !run.origin.background && !message.album) {
      const asking = { turn: { ...input, sources }, inputs: skill.inputs };
      return run.step(
        "ask for the inputs",
        () => runs.start("briefing", asking, { id: `briefing for ${run.id}`, origin: run.origin }),
        { onReplay: "redo" },
      );
    }
    if (skill?.workflow && skill.standsAlone && route.to === "skill") {
      const workflow = skill.workflow;
      return run.step(
        "start the skill",
        () => runs.start(workflow, { input: route.input }, { id: `${skill.name} for ${run.id}`, origin: run.origin }),
        { onReplay: "redo" },
      );
    }
    if (route.to === "chat" && route.perhaps && (await tookAsChange(gateway, run, message, route.perhaps))) return;
    const gathered = await gather(gateway, run, message, skill?.takesFiles);
    const { text, files, images, remarks } = gathered;
    if (remarks.length > 0 && !text && files.length + images.length === 0) return say(lines(...remarks));

    const following =
      skill && !skill.workflow && route.to === "skill"
        ? await run.step(
            "unpack the skill",
            () => unpack(skill, route.input, gateway.workspaces.open(run.origin.event)),
            { onReplay: "redo" },
          )
        : undefined;
    const tier = skill?.tier ?? "default";
    const mayPropose = !skill && !run.origin.background && !input.plainly;

    const look = (): Promise<Seen> =>
      run.step<Seen>(
        "context",
        async (step) => {
          const { prompt, answer, tight } = await model.room(run.origin, tier);
          const recollected = await recollect(
            gateway,
            step,
            message,
            gathered,
            {
              background: BACKGROUND_TOKENS[skill ? "skill" : "chat"] / (tight ? 2 : 1),
              room: prompt - INSTRUCTION_TOKENS - estimateTokens(following?.instructions ?? ""),
            },
            mayPropose,
          );
          const reason = `woken by ${by}, routed to ${skill?.name ?? "chat"}${tight ? ", trimmed near a budget's limit" : ""}`;
          recollected.context.sources.push(...sources);
          step.trace({ input: message, reason, sources: recollected.context.sources });
          return { ...recollected, answerTokens: answer };
        },
        { onReplay: async (seen) => (mayPropose ? withSkills(seen, library.skills, text) : seen) },
      );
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
        instructions: skill.body,
      };
      const workflow = skill.workflow;
      return run.step(
        "start the skill",
        (step) =>
          db.atomically(async (tx) => {
            await close(tx, step);
            if (remarks.length > 0) await outbox.post(tx, answerOf(run), lines(...remarks));
            await runs.start(workflow, asked, { id: `${skill.name} for ${run.id}`, origin, tx });
          }),
        { onReplay: "redo" },
      );
    }

    const tools = mayPropose ? [...gateway.tools, proposeTool(gateway, input, origin)] : gateway.tools;
    const task = newTask({
      id: origin.event,
      grants: tools.map(({ name }) => name).filter((name) => name !== READ_SKILL || following?.hasFiles),
      skill: skill && following && { tools: skill.tools, rubric: following.rubric, sentBack: 0 },
      tier,
      answerTokens,
      opening: chatPrompt(library.self, context, following?.instructions),
      images,
      sources: context.sources,
      evidence: context.evidence,
      exposure: { ...context.exposure, outside: context.exposure.outside || images.length > 0 },
    });
    await chat({ ...gateway, tools }, run, task, { origin, remarks, close });
  };

const withSkills = ({ context, ...seen }: Seen, skills: Skill[], question: string): Seen => ({
  ...seen,
  context: { ...context, briefing: withCatalogue(context.briefing, skills, question) },
});

async function skillNamed(gateway: Gateway, step: Step, name: string): Promise<Skill | undefined> {
  const { db, library, voices } = gateway;
  const skills = await skillsFor(library, db, async () =>
    audienceOf(gateway, (await voices.scene(db, step.origin)).chat),
  );
  const skill = skills.find((one) => one.name === name);
  step.trace({ sources: skill?.learned && [skill.learned] });
  return skill;
}
