import { DAY } from "../../src/core/clock.ts";
import { acquaintedTeam } from "./memory.ts";
import { call, probe, script } from "./scripts.ts";
import { scriptTable } from "./table.ts";

const QUESTIONS = [
  "when is the launch?",
  "who owns the billing migration?",
  "what did we decide about the venue?",
  "is the pricing page ready?",
  "which customers asked for exports?",
];

/** A team with two weeks of talk behind it, so that every page has something to show. */
export async function busyTeam() {
  const tools = [probe("order", { risk: "write", idempotent: false })];
  const team = await acquaintedTeam(undefined, {
    yaml: "prices:\n  fake-model: {input: 3, output: 15}\n",
    extras: { tools },
  });
  const { ira, max, lin, group, model } = team;
  let asked = 0;
  model.on(
    ({ schema }) => !schema,
    () => {
      team.clock.jump(900 + ((++asked * 733) % 2600));
      return "Max said on Monday that it is 12 March.";
    },
  );
  scriptTable(model);
  for (const line of [
    "/remember decision: the [[launch]] is on 12 March, at the [[venue]]",
    "/remember the [[billing]] migration must finish before the [[launch]]",
    "/note launch: waits for [[billing]] and the [[pricing page]]",
    "/note venue: the boathouse, which holds forty",
    "/schedule weekdays at 17 digest",
    "/remind in 30 days renew the certificate",
  ])
    await team.say(max, group, line);
  for (let day = 0; day < 13; day++) {
    await team.pass(DAY);
    for (const [index, question] of QUESTIONS.slice(0, 1 + ((day * 3) % 5)).entries())
      await team.say([ira, max, lin][index % 3], group, `@bot ${question}`);
  }
  await team.click(max, (await team.say(max, group, "/roundtable Postgres or SQLite?")).at(-1), "Adopt");
  script(model, "chairs", call("order", { what: "forty chairs" }));
  await team.say(ira, group, "@bot get us chairs");
  return Object.assign(team, { order: tools[0] });
}
