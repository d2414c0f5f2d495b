import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

export const skillText = (name, body, { description = `Does ${name}`, metadata = "" } = {}) =>
  `---\nname: ${name}\ndescription: ${description}\n${metadata && `metadata:\n${metadata.replaceAll(/^/gm, "  ")}\n`}---\n${body}\n`;

export function writeFiles(root, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
}

/** Drops files into a running bot's data folder, and lets one tick pass. */
export async function drop(team, files) {
  writeFiles(team.home, files);
  await team.bot.tick();
}

export const install = (team, name, body, fields = {}) =>
  drop(team, { [`skills/${name}/SKILL.md`]: skillText(name, body, fields) });

/** The cards that wait in a person's inbox and have this button. */
export const cardsFor = async (team, person, label) =>
  (await team.say(person, person, "/inbox")).filter(({ buttons }) => buttons.includes(label));

export const asked = (team, schema) => team.model.requests.filter((request) => request.schema === schema);
export const lastAnswerPrompt = (team) => team.model.requests.findLast(({ schema }) => !schema).prompt;
