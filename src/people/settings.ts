import { z } from "zod";
import type { Button, Reply } from "../core/reply.ts";
import { fold, oneLine } from "../core/text.ts";
import { timeZoneOf } from "../core/time.ts";
import { LANGUAGES, languageOf } from "../core/words/catalogue.ts";
import { type Action, action, type Call, type Command } from "./call.ts";
import { isAdmin, updateChat, updatePerson } from "./directory.ts";
import type { Scene, Voices } from "./voices.ts";

const WAKE_MODES = ["mentions", "normal", "attentive"] as const;
const LEARNS_FROM = ["everything", "addressed", "nothing"] as const;
const COMMON_ZONES = [
  ["America/Los_Angeles", "America/New_York", "UTC"],
  ["Europe/London", "Europe/Berlin", "Europe/Moscow"],
  ["Asia/Kolkata", "Asia/Shanghai", "Asia/Tokyo"],
];

const Change = z
  .object({
    language: z.enum(LANGUAGES),
    timeZone: z.string(),
    wakeMode: z.enum(WAKE_MODES),
    learnsFrom: z.enum(LEARNS_FROM),
  })
  .partial();
type Change = z.infer<typeof Change>;

/** Reads `language 中文` or `time zone: Berlin`. Undefined if the text is about neither. */
export function localeChange(
  text: string,
): Pick<Change, "language" | "timeZone"> | { unknown: "language" | "timeZone" } | undefined {
  const [, language, zone, value = ""] =
    /^(?:(lang(?:uage)?|语言)|(time[ _-]?zone|tz|时区))(?: ?[:=] ?| )(.+)$/.exec(oneLine(fold(text))) ?? [];
  if (language) return languageOf(value) ? { language: languageOf(value) } : { unknown: "language" };
  if (zone) return timeZoneOf(value) ? { timeZone: timeZoneOf(value) } : { unknown: "timeZone" };
  return undefined;
}

/** `/settings` and its card. In private, the language and time zone are the person's own and follow them everywhere. */
export function settingsCard(voices: Voices): { command: Command; actions: Action[] } {
  const change = action({
    name: "settings",
    value: Change,
    async press(call, wanted) {
      const guarded = call.chat.type === "group" && (wanted.wakeMode ?? wanted.learnsFrom);
      if (guarded && !isAdmin(call.person)) return { notice: call.words.turn.needs.admin };
      return { card: card(await apply(call, wanted)) };
    },
  });

  const chooseZone = action({
    name: "zones",
    value: z.null(),
    async press({ words }) {
      const buttons = COMMON_ZONES.map((row) =>
        row.map((timeZone) => change.button(timeZone.replace(/.*\//, "").replace("_", " "), { timeZone })),
      );
      return { card: { ...words.settings.whichZone, buttons: [...buttons, [change.button(words.settings.back, {})]] } };
    },
  });

  async function apply({ tx, chat, person, origin }: Call, { language, timeZone, ...rest }: Change): Promise<Scene> {
    const personal = chat.type === "private";
    if (personal && (language ?? timeZone)) await updatePerson(tx, person.id, { language, timeZone });
    const shared = personal ? rest : { language, timeZone, ...rest };
    if (Object.values(shared).some(Boolean)) await updateChat(tx, chat.id, shared);
    return voices.scene(tx, origin);
  }

  function card({ chat, language, timeZone, words: { settings } }: Scene): Reply {
    const choice = (label: string, chosen: boolean, value: Change): Button =>
      change.button(chosen ? `✓ ${label}` : label, value);
    const inGroup = chat.type === "group";
    const buttons = [
      [
        ...LANGUAGES.map((option) => choice(settings.languages[option], option === language, { language: option })),
        chooseZone.button(settings.timeZone, null),
      ],
      inGroup
        ? WAKE_MODES.map((wakeMode) => choice(settings.wakeModes[wakeMode], wakeMode === chat.wakeMode, { wakeMode }))
        : [],
      LEARNS_FROM.filter((option) => inGroup || option !== "addressed").map((learnsFrom) =>
        choice(settings.learnsFrom[learnsFrom], learnsFrom === chat.learnsFrom, { learnsFrom }),
      ),
    ];
    return { ...settings.card({ ...chat, language, timeZone }), buttons: buttons.filter((row) => row.length > 0) };
  }

  const command: Command = {
    name: "settings",
    bare: /^(language|time ?zone) \S+$/,
    usage: "[language|timezone X]",
    changes: (args) => args !== "" && "reversibly",
    async run(call, args) {
      if (!args) return card(call);
      const wanted = localeChange(args);
      if (!wanted) return call.words.settings.usage;
      if ("unknown" in wanted) return call.words.settings.unknown[wanted.unknown];
      const before = wanted.language ? `language ${call.language}` : `timezone ${call.timeZone}`;
      return { ...card(await apply(call, wanted)), undo: [`settings ${before}`] };
    },
  };
  return { command, actions: [change, chooseZone] };
}
