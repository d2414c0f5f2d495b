import { and, eq, like } from "drizzle-orm";
import type { Host, Inlet } from "../core/channel.ts";
import { LANGUAGES } from "../core/words/catalogue.ts";
import type { Gateway } from "../gateway/gateway.ts";
import { menu } from "../gateway/help.ts";
import { accept } from "../gateway/intake.ts";
import { tasksOf } from "../gateway/tasks/view.ts";
import { rates } from "../store/rates.ts";
import { chats } from "../store/schema/people.ts";
import { readValue, writeValue } from "../store/values.ts";

export function hostFor(channel: Inlet, gateway: Gateway, route: Host["route"]): Host {
  const { db, voices, library } = gateway;
  const anyChat = { id: `${channel.name}:` };
  const languages = new Set([voices.of(anyChat).language, ...LANGUAGES]);
  const count = rates(db, gateway.clock);
  return {
    accept: (events) => accept(gateway, events),
    route,
    count: (sender, most) => count(`${channel.name} ${sender}`, most),
    tasks: tasksOf(gateway),
    cursors: {
      get: (name) => readValue(db, `${channel.name} ${name}`),
      set: (name, value) => writeValue(db, `${channel.name} ${name}`, value),
    },
    chats: () =>
      db
        .select({ id: chats.id, since: chats.enabledAt })
        .from(chats)
        .where(and(like(chats.id, `${channel.name}:%`), eq(chats.status, "enabled"))),
    menus: [...languages].map((language) => ({
      language,
      commands: menu(library, language, voices.of({ ...anyChat, language }).words),
    })),
  };
}
