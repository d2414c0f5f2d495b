import { backoff, DAY, MINUTE, SECOND } from "../core/clock.ts";
import { Failure } from "../core/errors.ts";
import type { Source } from "../core/source.ts";
import { standing } from "../people/access.ts";
import { accountsOf, audienceOf, holdsAll } from "../people/audience.ts";
import { refreshMembership } from "../people/membership.ts";
import type { Run, Step } from "../runs/port.ts";
import type { Services } from "./services.ts";

/** About a day of tries at the longest backoff, which is as long as a reply waits for its platform. */
const MOST_TRIES = DAY / MINUTE;

/**
 * Fails a step unless `allowed`, which may rest on the groups that its person is in. A platform that does not say
 * who is in them grants nothing, but nor is its silence a reason to drop the work: the step waits for an answer.
 */
export async function insistOn(services: Services, step: Step, allowed: () => Promise<boolean>): Promise<void> {
  const { db, clock } = services;
  const { person } = step.origin;
  let answered = false;
  for (let tries = 0; !(await allowed()); tries++) {
    if (answered || !person || tries === MOST_TRIES) throw new Failure({ kind: "audienceChanged" });
    if (tries > 0) await clock.sleep(backoff(tries, SECOND, MINUTE), step.signal);
    step.signal.throwIfAborted();
    const accounts = await accountsOf(db, person);
    answered = (await Promise.all(accounts.map((id) => refreshMembership(services, id)))).every(Boolean);
  }
}

/** For after a wait. Fails unless the asker still has access, and the chat may still hear all that the work has read. */
export const checkStanding = (services: Services, run: Run, sources: Source[]): Promise<void> =>
  run.step("check the audience", (step) =>
    insistOn(services, step, async () => {
      const scene = await services.voices.scene(services.db, run.origin);
      const audience = await audienceOf(services, scene.chat);
      const scopes = sources.map(({ scope }) => scope);
      return (await standing(services, scene)) && holdsAll(services.db, audience, scopes);
    }),
  );
