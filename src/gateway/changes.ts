import type { Services } from "../agents/services.ts";
import type { Arrival, Click, Event, Message, TaskEvent, ThumbsDown } from "../core/event.ts";
import { followDeletion, followEdit } from "../memory/second-thoughts.ts";
import { admit } from "../people/access.ts";
import type { Desk } from "../people/call.ts";
import { findChat, findPerson, notePerson, updateChat } from "../people/directory.ts";
import { noteGroup } from "../people/groups.ts";
import { noteLeft, noteSeen } from "../people/membership.ts";
import { moveChat } from "../people/moving.ts";
import { recordEvent } from "./events.ts";
import { startWelcome } from "./welcome.ts";

/** Intake for what happens to a chat itself, or to what was said in it. None of it starts a turn. */
export async function takeChange(
  services: Services,
  desk: Desk,
  id: string,
  event: Exclude<Event, Message | Click | ThumbsDown | Arrival | TaskEvent>,
): Promise<void> {
  const { tx, now } = desk;
  if (event.type === "added") {
    const access = event.by && (await admit(desk, event.chat, event.by, true));
    if (access?.let !== "in") {
      return services.log.info(
        { chat: event.chat.id },
        "Added to a group, which stays off until an owner or admin addresses me there",
      );
    }
    if (access.justEnabled)
      await startWelcome(services, tx, { event: id, chat: access.chat.id, person: access.person.id });
    return recordEvent(tx, id, event, now);
  }

  const chat = await findChat(tx, event.chat.id);
  if (!chat) return;
  await recordEvent(tx, id, event, now);
  const writing = { tx, now, timeZone: services.voices.of(chat).timeZone };
  // These hold for a chat that is no longer enabled too, since what was stored of it is still there.
  if (event.type === "moved") return moveChat(tx, chat.id, event.to);
  if (event.type === "deletion") return followDeletion(writing, chat.id, event.post);
  if (event.type === "left") return noteLeft(tx, event.person.id, chat.id, now);
  if (chat.status !== "enabled") return;

  if (chat.type === "group")
    await noteGroup(desk, chat, event.chat, event.type === "joined" && event.person.is === "guest");
  if (event.type === "edit") await followEdit(writing, chat.id, event.post, event.text);
  if (event.type === "removed") await updateChat(tx, chat.id, { status: "removed" });
  if (event.type === "joined" && event.person.is !== "bot") {
    await notePerson(tx, event.person, await findPerson(tx, event.person.id));
    await noteSeen(tx, event.person.id, chat.id);
  }
}
