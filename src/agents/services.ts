import type { Channel } from "../core/channel.ts";
import type { Clock } from "../core/clock.ts";
import type { Log } from "../core/log.ts";
import type { Redact } from "../core/redact.ts";
import type { Model } from "../model/port.ts";
import type { Outbox } from "../outbox/outbox.ts";
import type { Voices } from "../people/voices.ts";
import type { Runs } from "../runs/port.ts";
import type { Db } from "../store/db.ts";
import type { Library } from "./library.ts";

/** What agents, workflows and the gateway work with. */
export interface Services {
  db: Db;
  clock: Clock;
  log: Log;
  redact: Redact;
  channels: ReadonlyMap<string, Channel>;
  voices: Voices;
  outbox: Outbox;
  runs: Runs;
  model: Model;
  library: Library;
}
