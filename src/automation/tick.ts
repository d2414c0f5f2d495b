import { schedule } from "node-cron";
import type { Services } from "../agents/services.ts";
import { messageOf } from "../core/errors.ts";
import { indexTidier } from "../memory/search/tidying.ts";
import { showToRules } from "./rules/firing.ts";
import { fireDue } from "./schedules/schedules.ts";

export interface Ticker {
  /** Takes up edited files, fires what is due, shows the rules what has happened and tidies the word index. */
  tick(): Promise<void>;
  stop(): Promise<void>;
}

/**
 * node-cron only says when to look. It skips what a change of the clocks skips and drops a late run, so what is due
 * is kept in the database. Without `driven`, nothing happens until `tick` is called.
 */
export function startTicker(services: Services, driven: boolean): Ticker {
  const upSince = services.clock.now();
  const tidyIndex = indexTidier(services.db);
  let last: Promise<unknown> = Promise.resolve();
  function tick(): Promise<void> {
    const looked = last.then(async () => {
      if (services.db.outage()) return;
      await services.library.refresh(services.db);
      await fireDue(services, upSince);
      await showToRules(services);
      await tidyIndex();
    });
    last = looked.catch((error) => services.log.error({ error: messageOf(error) }, "A tick failed"));
    return looked;
  }
  const task = driven
    ? schedule("* * * * * *", () => void tick().catch(() => {}), { suppressMissedWarning: true })
    : undefined;
  return {
    tick,
    async stop() {
      await task?.destroy();
      await last;
    },
  };
}
