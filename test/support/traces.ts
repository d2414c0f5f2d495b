import { beside } from "../../src/cli/runs/beside.ts";
import { readSettings } from "../../src/cli/settings.ts";

/** Runs one of the commands that read traces, in this process and beside the team's bot. */
export async function operate(team, command, env = {}) {
  const printed = [];
  const settings = readSettings({ SAMOVAR_HOME: team.home, SAMOVAR_TIMEZONE: "UTC", ...team.model.env, ...env });
  const outcome = await beside(settings, command, { write: (text) => printed.push(text), clock: team.clock });
  return { ok: outcome !== false, text: printed.join("\n") };
}

export const lastRun = (team, name = "turn") =>
  team.query("select id from runs where name = ? order by started_at desc, rowid desc", name)[0].id;
