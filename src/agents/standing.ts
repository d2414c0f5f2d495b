import { Failure } from "../core/errors.ts";
import type { Source } from "../core/source.ts";
import { standing } from "../people/access.ts";
import { audienceOf, holdsAll } from "../people/audience.ts";
import type { Run } from "../runs/port.ts";
import type { Services } from "./services.ts";
/** For after a wait. Fails unless the asker still has access, and the chat may still hear all that the work has read. */
export const checkStanding = (services: Services, run: Run, sources: Source[]): Promise<void> =>
  run.step("check the audience", async () => {
    const scene = await services.voices.scene(services.db, run.origin);
    const audience = await audienceOf(services, scene.chat);
    const scopes = sources.map(({ scope }) => scope);
    const allowed = (await standing(services, scene)) && (await holdsAll(services.db, audience, scopes));
    if (!allowed) throw new Failure({ kind: "audienceChanged" });
  });
