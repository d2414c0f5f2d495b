import { autocomplete } from "@clack/prompts";
import { type Finding, failed, warning } from "../../core/checkup.ts";
import type { Env } from "../../core/env.ts";
import { checkModels } from "../doctor/models.ts";
import { generalPart, MODEL_PART, only } from "../doctor/parts.ts";
import { readSettings } from "../settings.ts";
import { agree, answer, choose, type } from "./ask.ts";
import { askServer, type Server, serverIn, variablesOf } from "./server.ts";
import type { Session } from "./session.ts";

/** Settles the provider, its key and the default model. */
export async function setUpModel(session: Session): Promise<void> {
  const env = session.env();
  let name = env.SAMOVAR_MODEL;
  if (name && (await agree(`Keep the model ${session.shown(name)}?`))) {
    if (!failed(await tryModel(session, only(env, isMain)))) return;
  }

  let server = await askServer(session, serverIn(env));
  while (server) {
    // A model that is set up keeps its own server until the new one has proved itself.
    if (!env.SAMOVAR_MODEL) session.save(variablesOf(server));
    name = await askName(server, name);
    const values: Env = { ...variablesOf(server), SAMOVAR_MODEL: name };
    const next = failed(await tryModel(session, values))
      ? await choose("What now?", {
          model: "Choose another model",
          server: "Change the provider, address or key",
          keep: "Use it all the same",
        })
      : "keep";
    if (next === "keep") {
      session.save(values);
      if (serverIn(env).baseUrl !== server.baseUrl) session.show(leftBehind(env));
      return;
    }
    if (next === "server") server = await askServer(session, server);
  }
}

const isMain = (variable: string): boolean => MODEL_PART.test(variable) && !variable.startsWith("SAMOVAR_MODEL_");

const tryModel = (session: Session, values: Env): Promise<Finding[]> =>
  session.check("Trying the model", async () =>
    checkModels(readSettings({ ...generalPart(session.env()), ...values })),
  );

function askName({ models }: Server, present: string | undefined): Promise<string> {
  const message = "Which model?";
  if (models.length === 0) return type({ message, initialValue: present });
  return answer(
    autocomplete<string>({
      message,
      maxItems: 8,
      initialValue: models.find((name) => name === present),
      // A server may have models that it does not list.
      options() {
        const typed = this.userInput.trim();
        const listed = models.filter((name) => name.toLowerCase().includes(typed.toLowerCase()));
        return listed.length > 0 ? listed.map((value) => ({ value })) : [{ value: typed, hint: "not in its list" }];
      },
      filter: () => true,
    }),
  );
}

/** The other tiers that go to the provider of the environment, which has just changed. */
const leftBehind = (env: Env): Finding[] =>
  Object.entries(only(env, (name) => MODEL_PART.test(name) && !isMain(name)))
    .filter(([, model]) => !model?.includes("::"))
    .map(([name, model]) => warning(`${name} still names ${model}.`, "If this provider lacks it, change it in .env."));
