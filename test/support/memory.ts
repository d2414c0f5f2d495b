import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { startTeam } from "./team.ts";

/** The name under which the prompt offered the recalled line that holds `words`. */
export const refIn = ({ prompt }, words) =>
  prompt
    .split("\n")
    .find((line) => /\[#\w{5}]/.test(line) && line.includes(words))
    ?.match(/#\w{5}/)[0];

/** Answers questions that hold `cue` with `text`, citing the recalled line that holds `words`. */
export const citing = (model, cue, text, words) =>
  model.on(
    (request) => !request.schema && request.prompt.includes(cue),
    (request) => `${text} [${refIn(request, words)}]`,
  );

/** Has the model find these facts, each in the message that holds its quote. `known` is words of a known fact. */
export function finding(model, ...facts) {
  model.on(
    ({ schema }) => schema === "facts",
    ({ last }) => {
      const [known, talk] = last
        .split("Messages:")
        .map((part) => part.split("\n").filter((line) => /^\d+\./.test(line)));
      const numberOf = (lines, words) => lines.findIndex((line) => line.includes(words)) + 1;
      const found = facts.map(({ quote, from = quote, ...fact }) => ({
        ...{ text: quote, kind: "finding", subject: "", confidence: "high", until: null, relation: null, ...fact },
        ...{ quote, message: numberOf(talk, from), known: fact.known ? numberOf(known, fact.known) || null : null },
      }));
      return { json: { facts: found } };
    },
  );
}

/** The bytes of the database and its log, as someone with the disk would see them. */
export const bytesOf = (home) =>
  readdirSync(home)
    .filter((name) => name.startsWith("samovar.db"))
    .map((name) => readFileSync(join(home, name), "latin1"))
    .join("")
    .toLowerCase();

/** A team whose members have all been seen in their group, and so may use the bot in private. */
export async function acquaintedTeam(...options) {
  const team = await startTeam(...options);
  for (const person of [team.max, team.lin]) await team.send(person, team.group, "morning");
  await team.settle();
  return team;
}
