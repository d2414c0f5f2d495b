import { sayStep } from "../agents/answer.ts";
import { chat, type InTurn } from "../agents/chat.ts";
import type { Skill } from "../agents/library.ts";
import { newTask } from "../agents/loop/task.ts";
import { chatPrompt } from "../agents/prompt.ts";
import { skillsFor } from "../agents/skills/finding.ts";
import { READ_SKILL, unpack } from "../agents/skills/resources.ts";
import { keepSession } from "../automation/sessions.ts";
import { Failure } from "../core/errors.ts";
import { lines } from "../core/markdown/write.ts";
import { answerOf } from "../outbox/address.ts";
import { audienceOf } from "../people/audience.ts";
import type { Run, Step, Workflow } from "../runs/port.ts";
import type { SkillInput } from "../workflows/skill-input.ts";
import { tookAsChange } from "./expected.ts";
import type { Gateway } from "./gateway.ts";
import { gather } from "./gather.ts";
import { type Asking, lookAround, type Seen } from "./look.ts";
import { proposeTool } from "./proposal.ts";
import type { Turn } from "./start-turn.ts";

/** These steps call no model, and a replay does them again with today's skills. */
const REDO = { onReplay: "redo" } as const;

/** The handling of one message that woke the bot and is not a command. */
export const turn =
  (gateway: Gateway): Workflow<Turn> =>
  async (run, input) => {
    const { db, model, outbox, runs, voices, workspaces } = gateway;
    const { message, route } = input;
    const start = (step: string, workflow: string, name: string, given: unknown): Promise<void> =>
      run.step(step, () => runs.start(workflow, given, { id: `${name} for ${run.id}`, origin: run.origin }), REDO);

    const named = route.to === "skill" ? route : undefined;
    const skill = named && (await run.step("find the skill", (step) => skillNamed(gateway, step, named.name), REDO));
    if (named && !skill)
      return sayStep(gateway, run, (await voices.scene(db, run.origin)).words.help.unknown(named.name));
    if (!model.configured && !skill?.workflow) throw new Failure({ kind: "noModel" });
    const words = named?.input ?? "";
    const sources = [...(input.sources ?? []), ...(skill?.learned ? [skill.learned] : [])];

    if (skill?.inputs.length && !input.briefed && !run.origin.background && !message.album)
      return start("ask for the inputs", "briefing", "briefing", { turn: { ...input, sources }, inputs: skill.inputs });
    if (skill?.workflow && skill.standsAlone)
      return start("start the skill", skill.workflow, skill.name, { input: words });
    if (route.to === "chat" && route.perhaps && (await tookAsChange(gateway, run, message, route.perhaps))) return;

    const gathered = await gather(gateway, run, message, skill?.takesFiles);
    const { text, files, images, remarks } = gathered;
    if (remarks.length > 0 && !text && files.length + images.length === 0)
      return sayStep(gateway, run, lines(...remarks));
    const following =
      skill && !skill.workflow
        ? await run.step("unpack the skill", () => unpack(skill, words, workspaces.open(run.origin.event)), REDO)
        : undefined;

    const mayPropose = !skill && !run.origin.background && !input.plainly;
    const asking = { turn: input, gathered, sources, skill, following, mayPropose };
    const seen = await lookAround(gateway, run, asking);
    const inTurn = endingOf(gateway, run, asking, seen);
    if (!skill?.workflow) return answer(gateway, run, asking, seen, inTurn);

    const { workflow, name, body: instructions } = skill;
    const given: SkillInput = {
      input: words || (message.quote?.text ?? ""),
      context: seen.context,
      attachments: gathered.kept,
      instructions,
    };
    await run.step(
      "start the skill",
      (step) =>
        db.atomically(async (tx) => {
          await inTurn.close(tx, step);
          if (remarks.length > 0) await outbox.post(tx, answerOf(run), lines(...remarks));
          await runs.start(workflow, given, { id: `${name} for ${run.id}`, origin: inTurn.origin, tx });
        }),
      REDO,
    );
  };

async function skillNamed(gateway: Gateway, step: Step, name: string): Promise<Skill | undefined> {
  const { db, library, voices } = gateway;
  const skills = await skillsFor(library, db, async () =>
    audienceOf(gateway, (await voices.scene(db, step.origin)).chat),
  );
  const skill = skills.find((one) => one.name === name);
  step.trace({ sources: skill?.learned && [skill.learned] });
  return skill;
}

function endingOf(gateway: Gateway, run: Run, { turn: { by }, gathered }: Asking, { session }: Seen): InTurn {
  const origin = { ...run.origin, session: session.id };
  return {
    origin,
    remarks: gathered.remarks,
    async close(tx, step) {
      if (!origin.background) await keepSession(gateway, tx, session, origin);
      step.log.info({ session: session.id, by }, "A turn is done");
    },
  };
}

/** Gives the question to the tool loop, with the skill to follow if there is one. */
function answer(gateway: Gateway, run: Run, asking: Asking, seen: Seen, inTurn: InTurn): Promise<void> {
  const { skill, following, gathered } = asking;
  const { context, answerTokens } = seen;
  const tools = asking.mayPropose
    ? [...gateway.tools, proposeTool(gateway, asking.turn, inTurn.origin)]
    : gateway.tools;
  const task = newTask({
    id: run.origin.event,
    grants: tools.map(({ name }) => name).filter((name) => name !== READ_SKILL || following?.hasFiles),
    skill: skill && following && { tools: skill.tools, rubric: following.rubric, sentBack: 0 },
    tier: skill?.tier ?? "default",
    answerTokens,
    opening: chatPrompt(gateway.library.self, context, following?.instructions),
    images: gathered.images,
    sources: context.sources,
    evidence: context.evidence,
    exposure: { ...context.exposure, outside: context.exposure.outside || gathered.images.length > 0 },
  });
  return chat({ ...gateway, tools }, run, task, inTurn);
}
