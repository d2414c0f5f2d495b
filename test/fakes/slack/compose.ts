import type { Extras } from "../platform.ts";
import { BOT, type User, type Workspace } from "./workspace.ts";

/** What Slack's client makes of typed text. */
export function encoded(slack: Workspace, text: string) {
  const people = [...slack.users.values()].sort((a, b) => b.name.length - a.name.length);
  return people
    .reduce(
      (sofar, { id, name }) => sofar.replaceAll(`@${name}`, `\0${id}>`),
      text
        .replaceAll("&", "&amp;")
        .replaceAll("<", "&lt;")
        .replaceAll(">", "&gt;")
        .replaceAll(/https?:\/\/\S*[^\s.,!?)]/g, "<$&>"),
    )
    .replaceAll(/@bot\b/g, `\0${BOT.user}>`)
    .replaceAll("\0", "<@");
}

/** The fields of a message that `author` writes. */
export function composed(slack: Workspace, origin: string, author: User, text: string, extras: Extras) {
  const files = extras.files?.map(({ kind, name, mime, data, bytes = data.length }) => {
    const id = slack.newId("F");
    slack.files.set(id, { id, name, mime, data });
    const subtype = kind === "voice" ? "slack_audio" : undefined;
    return { id, name, subtype, mimetype: mime, size: bytes, url_private: `${origin}/files/${id}` };
  });
  const source = extras.forwardedFrom;
  const share = source && {
    is_share: true,
    is_msg_unfurl: true,
    author_id: source.id.replace("slack:", ""),
    author_name: source.name,
    text: encoded(slack, text),
  };
  return {
    user: author.id,
    text: share ? "" : encoded(slack, text),
    thread_ts: extras.thread ?? extras.replyTo?.thread ?? extras.replyTo?.id,
    ...(author.bot && { bot_id: author.id.replace("U", "B"), bot_profile: { name: author.name } }),
    ...(author.outsider && { team: "T0OTHER", user_team: "T0OTHER" }),
    ...(files && { subtype: "file_share", files }),
    ...(share && { attachments: [share] }),
  };
}
