import { failed, type Token } from "../../core/checkup.ts";
import type { Env } from "../../core/env.ts";
import { isSecret, only } from "../doctor/parts.ts";
import { belongsTo, PLATFORMS, type Platform } from "../doctor/platforms.ts";
import { agree, choose, instruct } from "./ask.ts";
import type { Session } from "./session.ts";

const tokensOf = (platform: Platform, env: Env): Env =>
  only(env, (name) => belongsTo(platform, name) && isSecret(name));

const unset = (variables: string[]): Env => Object.fromEntries(variables.map((name) => [name, undefined]));

/** Asks which platforms the team is on, and connects each. */
export async function setUpPlatforms(session: Session): Promise<void> {
  const env = session.env();
  const present = PLATFORMS.filter((platform) => Object.keys(tokensOf(platform, env)).length > 0);
  const titles = Object.fromEntries(PLATFORMS.map(({ name, title }) => [name, title]));
  const chosen = await choose<string>(
    "Where does your team talk?",
    { ...titles, both: "Both", none: "Neither for now: chat in this terminal" },
    present.length > 1 ? "both" : present[0]?.name,
  );
  for (const platform of PLATFORMS) {
    if (chosen === platform.name || chosen === "both") await connect(session, platform);
    else if (present.includes(platform) && !(await agree(`Keep ${platform.title} connected?`)))
      session.save(unset(Object.keys(tokensOf(platform, env))));
  }
}

async function connect(session: Session, platform: Platform): Promise<void> {
  const { tokens } = await platform.guide(session.env());
  let verified = true;
  for (const token of tokens) {
    const outcome = await askToken(session, platform, token);
    // Half of a platform's tokens would stop the start.
    if (outcome === "leave") return session.save(unset(Object.keys(tokensOf(platform, session.env()))));
    verified &&= outcome === "right";
  }
  if (!verified) return;

  const { review } = await platform.guide(session.env());
  for (;;) {
    const findings = await session.check(`Checking ${platform.title}'s settings`, () => review([]));
    if (!findings.some((finding) => "fix" in finding)) return;
    if ((await choose("What now?", { again: "Done, check again", on: "Go on as it is" })) === "on") return;
  }
}

async function askToken(session: Session, { title }: Platform, { variable, label, steps, check }: Token) {
  const present = session.env()[variable];
  if (!present) instruct(label, steps);
  let token = "";
  let next: "paste" | "again" | "keep" | "leave" = "paste";
  while (next === "paste" || next === "again") {
    if (next === "paste") token = (await session.askSecret(present ? label : "Paste it here", present)) ?? "";
    if (!failed(await session.check(`Asking ${title}`, async () => [await check(token)]))) break;
    next = await choose("What now?", {
      paste: "Paste it again",
      again: "Check again",
      keep: "Save it all the same",
      leave: `Leave ${title} out`,
    });
  }
  if (next !== "leave") session.save({ [variable]: token });
  return next === "keep" || next === "leave" ? next : "right";
}
