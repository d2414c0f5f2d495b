import { createInterface } from "node:readline";
import { MIB } from "../core/bytes.ts";
import { systemClock as clock } from "../core/clock.ts";
import { SetupError } from "../core/errors.ts";
import { TERMINAL } from "../core/ids.ts";
import { withLinesCut } from "../core/lines.ts";
import { redactor } from "../core/redact.ts";
import { stamp } from "../core/time.ts";
import { type Hit, recall } from "../memory/search/recall.ts";
import { type Audience, audienceAsLastKnown, OPERATOR } from "../people/audience.ts";
import { type ChatRow, findChat } from "../people/directory.ts";
import { groupsCalled } from "../people/lookup.ts";
import { presentId } from "../people/moving.ts";
import type { Db } from "../store/db.ts";
import { newId } from "../store/id.ts";
import { needDatabase, openBeside } from "./folder.ts";
import type { Settings } from "./settings.ts";

interface Options {
  chat?: string;
  limit: number;
  json?: boolean;
}

/** `samovar search`. It takes no lock, so it runs beside the bot. */
export async function search(settings: Settings, query: string | undefined, options: Options): Promise<void> {
  await needDatabase(
    settings,
    `There is no database in ${settings.home}. Import something, or set SAMOVAR_HOME to the bot's data folder.`,
  );
  const { db, close } = await openBeside(settings, { hurried: true });
  try {
    const chat = options.chat === undefined ? undefined : await chatCalled(db, options.chat);
    const vectorOf = settings.model.embedding && (await embedder(settings, db, chat?.id ?? TERMINAL));
    const queries =
      query === undefined
        ? createInterface({ input: withLinesCut(process.stdin, MIB), crlfDelay: Number.POSITIVE_INFINITY })
        : [query];
    for await (const line of queries) {
      const audience: Audience = chat ? await audienceAsLastKnown(db, chat) : OPERATOR;
      const vector = await vectorOf?.(line);
      const hits = await recall(db, audience, [line], {
        limit: options.limit,
        now: clock.now(),
        explicit: true,
        vector,
      });
      console.log(options.json ? JSON.stringify(hits.map(recordOf)) : listOf(hits, settings.defaults.timeZone));
    }
  } finally {
    await close();
  }
}

export async function chatCalled(db: Db, typed: string): Promise<ChatRow> {
  const known = await findChat(db, await presentId(db, typed));
  const [chat, ...others] = known ? [known] : await groupsCalled(db, typed);
  if (!chat) throw new SetupError(`No chat has the id or title "${typed}". Leave out --chat to search them all.`);
  if (others.length === 0) return chat;
  throw new SetupError(
    `Several chats are called "${typed}". Give one's id: ${[chat, ...others].map(({ id }) => id).join(", ")}.`,
  );
}

/** Embeds queries as the bot would: within its budgets, and charged to the chat. */
async function embedder(settings: Settings, db: Db, chat: string) {
  const { looseStep, modelBesideBot } = await import("../model/beside.ts");
  const { queryVector } = await import("../memory/search/embeddings.ts");
  const log = (await import("./log.ts")).createLog(settings, process.stderr);
  const model = modelBesideBot(settings.model, {
    db,
    clock,
    budget: settings.budget,
    redact: redactor(settings.secrets),
  });
  return (query: string): Promise<Float32Array | undefined> => {
    const step = { ...looseStep("search", { event: newId(), chat, person: TERMINAL }), log };
    return queryVector({ db, clock, model }, step, query);
  };
}

/** `id` is the platform's or the import's own. A fact has that of the message that it came from. */
function recordOf({ kind, item, score }: Hit) {
  const [chat, author] = kind === "message" ? [item.chat, item.authorName] : [item.scope, item.speakerName];
  const time = new Date(item.time).toISOString();
  return { id: item.post ?? item.id, chat, author, time, text: item.text, kind, score: Number(score.toPrecision(4)) };
}

function listOf(hits: Hit[], timeZone: string): string {
  const lines = hits.map((hit) => {
    const { id, chat, author, text } = recordOf(hit);
    // What people wrote must not be able to drive the terminal.
    return `${stamp(hit.item.time, timeZone)}  ${chat} ${id}  ${author || "Samovar"}: ${text}`.replaceAll(
      /\p{Cc}+/gu,
      " ",
    );
  });
  return lines.join("\n") || "Nothing found.";
}
