import type { Skill } from "../agents/library.ts";
import type { Services } from "../agents/services.ts";
import { insistOn } from "../agents/standing.ts";
import type { Message } from "../core/event.ts";
import type { Happening } from "../core/happening.ts";
import type { Origin } from "../core/origin.ts";
import type { Source } from "../core/source.ts";
import { standing } from "../people/access.ts";
import type { Scene } from "../people/voices.ts";
import type { Step } from "../runs/port.ts";
import type { Db } from "../store/db.ts";

/** Starts a skill as if `scene.person` had typed it. `about` is what set a rule off, and is data to the skill. */
export async function launch(
  { runs, clock }: Services,
  tx: Db,
  skill: Skill,
  input: string,
  scene: Scene,
  from: Origin,
  sources: Source[],
  about?: Happening,
): Promise<void> {
  const origin = { ...from, skill: skill.name, tier: skill.tier };
  const id = `${skill.name} ${origin.event}`;
  if (skill.workflow && skill.standsAlone) return runs.start(skill.workflow, { input, about }, { id, origin, tx });

  const { chat, person } = scene;
  const message: Message = {
    type: "message",
    key: origin.event,
    time: clock.now(),
    chat: { id: chat.id, type: chat.type },
    thread: origin.thread,
    author: { id: person.id, name: person.name, is: person.is },
    text: input || skill.name,
    quote: about && {
      author: about.kind === "message" ? person.name : about.kind,
      ours: false,
      text: about.text,
      post: about.post,
      isSubject: true,
    },
  };
  const turn = { message, route: { to: "skill", name: skill.name, input }, by: about ? "rule" : "schedule", sources };
  await runs.start("turn", turn, { id, origin, tx });
}

/** Fails unless whoever it runs for may still use the bot there. */
export async function sceneFor(services: Services, step: Step): Promise<Scene> {
  const scene = () => services.voices.scene(services.db, step.origin);
  await insistOn(services, step, async () => standing(services, await scene()));
  return scene();
}
