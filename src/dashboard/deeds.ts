import { createHmac, randomBytes, timingSafeEqual } from "node:crypto";
import { md } from "../core/markdown/write.ts";
import type { Button, Reply } from "../core/reply.ts";
import { deskAt } from "../outbox/desk.ts";
import { standing } from "../people/access.ts";
import { audienceOf, holdsAll } from "../people/audience.ts";
import type { Call, Command } from "../people/call.ts";
import { holds } from "../people/call.ts";
import { findChat } from "../people/directory.ts";
import { recordCause } from "../store/causes.ts";
import type { Db } from "../store/db.ts";
import { newId } from "../store/id.ts";
import { readValue, writeValue } from "../store/values.ts";
import type { View } from "./view.ts";

/** What a form does. It goes through the chat's own commands and buttons, so the same checks hold. With `chat`, it is as if done there. */
export type Deed =
  /** With `quiet`, the page shows what came of it, and the card that a chat would get is left out. */
  | { button: Pick<Button, "action" | "value">; quiet?: boolean; chat?: string }
  /** What the viewer has typed follows `args`. */
  | { command: Command["name"]; args: string; chat?: string }
  | { signOut: true };

const FORM_KEY = "form key";

/** One process keeps it in memory, so a restart makes open forms stale. Workers must take each other's forms. */
export async function formKey(db: Db): Promise<string> {
  const fresh = randomBytes(32).toString("base64url");
  if (db.kind === "sqlite") return fresh;
  return db.atomically(async (tx) => {
    const key = (await readValue(tx, FORM_KEY)) ?? fresh;
    await writeValue(tx, FORM_KEY, key);
    return key;
  });
}

/** A button's handler trusts its value, so the key is the server's alone. */
export function sealer(key: string): {
  seal(visit: string, deed: Deed): string;
  open(visit: string, sealed: string): Deed | undefined;
} {
  const markOf = (visit: string, text: string): Buffer => createHmac("sha256", key).update(`${visit} ${text}`).digest();
  return {
    seal(visit, deed) {
      const text = Buffer.from(JSON.stringify(deed)).toString("base64url");
      return `${text}.${markOf(visit, text).toString("base64url")}`;
    },
    open(visit, sealed) {
      const [text = "", given = ""] = sealed.split(".");
      const mark = Buffer.from(given, "base64url");
      const wanted = markOf(visit, text);
      const isOurs = mark.length === wanted.length && timingSafeEqual(mark, wanted);
      return isOurs ? JSON.parse(Buffer.from(text, "base64url").toString()) : undefined;
    },
  };
}

/** Carries a deed out under an event of its own, and returns what to tell the viewer. */
export async function carryOut(view: View, deed: Exclude<Deed, { signOut: true }>, typed: string): Promise<Reply> {
  const { gateway, person, words } = view;
  const { db } = gateway;
  const chat = "chat" in deed && deed.chat ? await findChat(db, deed.chat) : view.chat;
  if (!chat || !(await holdsAll(db, view.audience, [chat.id])) || !(await standing(gateway, { chat, person })))
    return md`${words.turn.buttonGone}`;
  const audience = await audienceOf(gateway, chat);
  const origin = { event: newId(), chat: chat.id, person: person.id };

  async function answerTo(call: Call): Promise<Reply> {
    const handler =
      "button" in deed
        ? gateway.actions.find(({ name }) => name === deed.button.action)
        : gateway.commands.find(({ name }) => name === deed.command);
    if (handler?.needs && !holds(person, handler.needs)) return md`${words.turn.needs[handler.needs]}`;
    if (handler && "run" in handler && "args" in deed) {
      const args = gateway.redact(`${deed.args} ${typed.replaceAll("\r\n", "\n")}`.trim());
      return handler.run(call, handler.screen?.(args) ?? args);
    }
    if (!handler || !("press" in handler && "button" in deed)) return md`${words.turn.buttonGone}`;
    const { card, notice } = await handler.press({ ...call, card: { markdown: "" } }, deed.button.value);
    return notice || deed.quiet || !card ? md`${notice ?? view.say.done}` : card;
  }

  return db.atomically(
    async (tx) => {
      await recordCause(tx, "click", origin, view.now);
      const desk = deskAt(gateway, tx, origin.event);
      const { language, timeZone } = view;
      return answerTo({
        ...desk,
        chat,
        person,
        language,
        timeZone,
        words,
        origin,
        audience,
        thread: "",
        key: origin.event,
      });
    },
    { synced: true },
  );
}
