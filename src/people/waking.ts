import { firstWord, fold, oneLine } from "../core/text.ts";
import type { Command } from "./call.ts";
import { updateChat } from "./directory.ts";

const MOST_KEYWORDS = 50;
const LONGEST_KEYWORD = 40;

const wakeCommand: Command = {
  name: "wake",
  bare: /^(list|(add|remove) \S+)$/,
  usage: "[add|remove WORD]",
  changes: (args) => !/^(list)?$/.test(fold(args)) && "reversibly",
  async run({ tx, chat, words: { settings } }, args) {
    if (chat.type === "private") return settings.groupsOnly;
    const [verb, rest] = firstWord(args);
    if (verb === "" || verb === "list") return settings.keywords(chat.keywords);
    const typed = fold(rest)
      .split(/[,、;\n]/)
      .map((keyword) => oneLine(keyword.replaceAll(/["“”「」]/g, "")))
      .filter(Boolean);
    const adding = verb === "add";
    if (typed.length === 0 || !(adding || /^(remove|delete|rm|del)$/.test(verb))) return settings.wakeUsage;

    const keywords = adding
      ? [...new Set([...chat.keywords, ...typed])]
      : chat.keywords.filter((kept) => !typed.includes(kept));
    if (keywords.length > MOST_KEYWORDS || keywords.some((keyword) => keyword.length > LONGEST_KEYWORD)) {
      return settings.keywordLimit(MOST_KEYWORDS, LONGEST_KEYWORD);
    }
    await updateChat(tx, chat.id, { keywords });
    const changed = typed.filter((keyword) => chat.keywords.includes(keyword) !== adding);
    return { ...settings.keywords(keywords), undo: [`wake ${adding ? "remove" : "add"} ${changed.join(",")}`] };
  },
};

const muting = (name: "mute" | "unmute"): Command => ({
  name,
  usage: "",
  changes: () => "reversibly",
  async run({ tx, chat, words }) {
    await updateChat(tx, chat.id, { muted: name === "mute" });
    return {
      ...(name === "mute" ? words.settings.muted : words.settings.unmuted),
      undo: [chat.muted ? "mute" : "unmute"],
    };
  },
});

export const wakingCommands = [wakeCommand, muting("mute"), muting("unmute")];
