import { describe, expect, it } from "vitest";
import { PLATFORMS, startTeam } from "../support/team.ts";
import { env } from "./settings.ts";

const UNUSABLE = "The model’s answer was unusable.";
const NO_LOG = "There is no session log";
const PERSONAS = ["Architect", "Product", "Sceptic"];

const liveTeam = () => startTeam(PLATFORMS.Telegram, { env });

async function settleTheDate(team) {
  await team.say(team.max, team.group, "I suggest we launch on 3 March.");
  await team.say(team.lin, team.group, "Too early, billing is not ready. How about 17 March?");
  await team.say(team.ira, team.group, "Agreed, we launch on 17 March. Max, can you write the press release?");
  await team.say(team.max, team.group, "Yes, I will have it by Friday.");
}

/** Says something in the group, and prints the bot's posts and what each model call took. */
async function say(team, text) {
  const callsBefore = callsOf(team).length;
  const posts = await team.say(team.ira, team.group, text);
  const said = posts.map((post) => [post.text, ...post.buttons.map((label) => `[${label}]`)].join("\n"));
  const calls = callsOf(team)
    .slice(callsBefore)
    .map((call) => `(${call.outcome}: ${call.input_tokens} tokens in, ${call.output_tokens} out, ${call.seconds} s)`);
  console.log([`> ${text}`, ...said, ...calls].join("\n"));
  return { text: posts.map((post) => post.text).join("\n"), buttons: posts.flatMap((post) => post.buttons) };
}

const callsOf = (team) =>
  team.query("select *, round((ended_at - started_at) / 1000.0, 1) as seconds from model_calls order by id");

const stepsOf = (team, name) =>
  team
    .query("select * from steps where name like ? order by position", `${name}%`)
    .map((step) => ({ ...step, output: JSON.parse(step.output) }));

/** A failed call's log line has the server's own words. */
function expectAccepted(team) {
  expect(team.logLines.filter((line) => line.includes("A model call failed"))).toEqual([]);
  expect(new Set(callsOf(team).map((call) => call.outcome))).toEqual(new Set(["answered"]));
}

function expectApology({ text, buttons }) {
  expect(text).toContain(UNUSABLE);
  expect(buttons).toEqual(["Retry"]);
}

/** Markdown is gone from a post, so only letters and digits can be compared. */
const letters = (text) => text.replace(/[^\p{L}\p{N}]/gu, "");

describe(`${env.SAMOVAR_MODEL} in a Telegram group`, () => {
  it("is shown the talk, and its answer about the launch date is posted", async () => {
    const team = await liveTeam();
    await settleTheDate(team);
    const answer = await say(team, "@bot what did we settle on for the launch date?");

    expectAccepted(team);
    const [{ input, status, output }] = stepsOf(team, "think");
    expect(input).toContain("Agreed, we launch on 17 March");
    if (status === "failed") expectApology(answer);
    else if (output.proposal) expect(answer.buttons).toEqual(["Start", "Just answer"]);
    else expect(letters(answer.text)).toContain(letters(output.text.match(/[\p{L}\p{N}]+/u)[0]));
    expect(answer.text).not.toMatch(/<\/?think>|<tool_call>/);
  });

  it("holds a roundtable at which every persona speaks or is named as absent", async () => {
    const team = await liveTeam();
    const answer = await say(team, `@bot roundtable with ${PERSONAS.join(", ")}: Postgres or SQLite?`);

    expectAccepted(team);
    const [work] = team.query("select record from works");
    if (!work) return expectApology(answer);
    for (const name of PERSONAS) expect(answer.text).toMatch(new RegExp(`^(\\d · .*|Absent): .*${name}`, "m"));
    expect(answer.text).toMatch(/^(Dissent|How it could fail) \(/m);
  });

  it("writes the session's log on /new, or /log says that there is none", async () => {
    const team = await liveTeam();
    // A session begins with the bot's first answer.
    const opening = await say(team, "@bot we are about to pick a launch date. Just say OK.");
    await settleTheDate(team);
    expect((await say(team, "/new")).text).toContain("New session");
    const log = await say(team, "/log");

    expectAccepted(team);
    const [written] = stepsOf(team, "write the log");
    if (!written) {
      expectApology(opening);
      return expect(log.text).toContain(NO_LOG);
    }
    const { input, status, output } = written;
    expect(input).toContain("Agreed, we launch on 17 March");
    if (status === "failed") {
      expect(output).toEqual({ kind: "badAnswer" });
      expect(log.text).toContain(NO_LOG);
    } else {
      const [{ summary }] = team.query("select summary from session_logs");
      expect(log.text).toMatch(/^Session of /);
      expect(letters(log.text)).toContain(letters(summary));
    }
  });
});
