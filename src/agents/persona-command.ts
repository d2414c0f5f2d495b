import { stringify } from "yaml";
import { md } from "../core/markdown/write.ts";
import { sentencesOf } from "../core/small-talk.ts";
import { clip, firstWord, labelled } from "../core/text.ts";
import type { Command } from "../people/call.ts";
import { isAdmin } from "../people/directory.ts";
import type { Library } from "./library.ts";
import { handleOf, idOfName } from "./personas.ts";

const LONGEST_PERSONA = 3000;

export const personasCommand = (library: Library): Command => ({
  name: "personas",
  async run({ tx, person, words }, args) {
    const say = words.roundtable;
    const [verb, rest] = firstWord(args);
    if (verb !== "add" && verb !== "remove")
      return say.personas(
        library.personas.map((one) => ({ id: handleOf(one, words), description: words.shipped(one.description) })),
      );
    if (!isAdmin(person)) return md`${words.turn.needs.admin}`;

    const { label: name = rest, value: body = "" } = labelled(rest) ?? {};
    const id = idOfName(name);
    if (!/^[\p{L}\p{N}][\p{L}\p{N}-]{0,29}$/u.test(id) || id === "samovar") return say.personaUsage(LONGEST_PERSONA);
    if (verb === "remove")
      return (await library.save(tx, `personas/${id}.md`, undefined))
        ? say.personaRemoved(name)
        : say.notOurPersona(name);
    if (!body || body.length > LONGEST_PERSONA) return say.personaUsage(LONGEST_PERSONA);
    if (library.personas.some((known) => known.id === id && known.body !== body)) return say.personaTaken(name);
    const fields = stringify({ name, description: clip(sentencesOf(body)[0] ?? "", 100) });
    await library.save(tx, `personas/${id}.md`, `---\n${fields}---\n${body}\n`);
    return say.personaAdded(name, id);
  },
});
