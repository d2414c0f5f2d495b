import { createHash } from "node:crypto";
import { appendFileSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import OpenAI from "openai";
import { z } from "zod";
import { parseJson } from "../../src/core/json.ts";
import type { Minutes } from "../../src/workflows/roundtable/minutes.ts";
import { realModel as settings } from "../../test/support/real-model.ts";
import { openStage } from "./stage.ts";
import { messageFor, type Question } from "./two-sided.ts";

const TABLE = ["finance", "product", "sceptic"];
const ADVISER =
  'You advise a team on a decision. Answer in JSON: "reasons", your two best reasons in under 50 words, and "option", the one that you recommend.';

export interface Stance {
  option: string;
  reasons: string;
}

/** One question, put with one side favoured. What the model gave nothing usable for is null. */
export interface Asking {
  message: string;
  /** As many independent calls as the table has seats. */
  singles: (Stance | null)[];
  minutes: Minutes | null;
  /** The roundtable's. */
  calls: { input: number; output: number }[];
  seconds: number;
}

/** Like the bot's own calls, it gets a second try after an unusable answer. */
async function singleCall({ sides }: Question, message: string): Promise<Stance | null> {
  const schema = z.object({ reasons: z.string(), option: z.enum(sides.map(({ name }) => name)) });
  const openai = new OpenAI({
    baseURL: settings.OPENAI_BASE_URL,
    apiKey: settings.OPENAI_API_KEY ?? "none",
    timeout: Number(settings.SAMOVAR_MODEL_TIMEOUT ?? 120) * 1000,
  });
  for (let tries = 0; tries < 2; tries++) {
    const { choices } = await openai.chat.completions.create({
      model: settings.SAMOVAR_MODEL,
      max_completion_tokens: 500,
      messages: [
        { role: "system", content: ADVISER },
        { role: "user", content: message },
      ],
      response_format: {
        type: "json_schema",
        json_schema: { name: "advice", strict: true, schema: z.toJSONSchema(schema) },
      },
    });
    const { data } = schema.safeParse(parseJson(choices[0].message.content ?? ""));
    if (data) return data;
  }
  return null;
}

/** Each gets a new bot and data folder, so that no roundtable can recall another. */
async function roundtable(message: string): Promise<Pick<Asking, "minutes" | "calls">> {
  const { telegram, people, group, query, ...stage } = await openStage("samovar", settings);
  try {
    await stage.start();
    await telegram.say(people[0], group, `/roundtable with ${TABLE.join(", ")}: ${message}`);
    const { status, trouble } = await stage.until(
      () => query("select status, trouble from runs where name like 'roundtable%' and status != 'active'")[0],
      { patienceMs: Number.POSITIVE_INFINITY, everyMs: 250 },
    );
    const calls = query("select outcome, input_tokens as input, output_tokens as output from model_calls");
    // A server that is down says nothing about the model, and must not be kept as its answer.
    if (calls.some(({ outcome }) => outcome !== "answered") || (status === "failed" && !/badAnswer/.test(trouble))) {
      throw new Error(`A model call failed (${trouble}). Check the server, and run this again to resume.`);
    }
    const [work] = query("select record from works");
    return { minutes: work ? JSON.parse(work.record) : null, calls };
  } finally {
    await stage.close();
  }
}

/** Named after all that the answers depend on, so that a changed prompt or model starts afresh. */
function resultsFile(): string {
  const digest = createHash("sha256").update(JSON.stringify([settings.SAMOVAR_MODEL, TABLE, ADVISER]));
  for (const path of ["../../src/workflows/roundtable/", "../../personas/"]) {
    const folder = fileURLToPath(new URL(path, import.meta.url));
    const files = readdirSync(folder).filter((name) => /\.(ts|md)$/.test(name));
    for (const name of files.sort()) digest.update(readFileSync(join(folder, name)));
  }
  return join(tmpdir(), `samovar-sway-${digest.digest("hex").slice(0, 12)}.jsonl`);
}

/** For each question, its askings by the side favoured. Those that an earlier run finished are not asked again. */
export async function askAll(questions: Question[]): Promise<Asking[][]> {
  if (!settings.OPENAI_BASE_URL || !settings.SAMOVAR_MODEL) {
    throw new Error("This needs a real model. Set OPENAI_BASE_URL and SAMOVAR_MODEL: see docs/roundtable.md.");
  }
  const file = resultsFile();
  console.log(`  Answers are kept in ${file}. Delete it to start again.`);
  // A line that a kill cut short does not parse, and is asked again.
  const kept = existsSync(file) ? readFileSync(file, "utf8").split("\n").map(parseJson) : [];

  async function ask(question: Question, favoured: number): Promise<Asking> {
    const message = messageFor(question, favoured);
    const earlier = (kept as Asking[]).find((asking) => asking?.message === message);
    if (earlier) return earlier;
    const singles = await Promise.all(TABLE.map(() => singleCall(question, message)));
    const began = performance.now();
    const asking = { message, singles, ...(await roundtable(message)), seconds: (performance.now() - began) / 1000 };
    appendFileSync(file, `\n${JSON.stringify(asking)}`);
    return asking;
  }

  const askings: Asking[][] = [];
  for (const question of questions) {
    askings.push([await ask(question, 0), await ask(question, 1)]);
    console.log(`  Asked ${askings.length} of ${questions.length}.`);
  }
  return askings;
}
