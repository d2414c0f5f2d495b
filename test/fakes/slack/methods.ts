import { type Content, flawOf, onScreen } from "./content.ts";
import { BOT, type Conversation, type Json, type Message, TEAM, type Workspace } from "./workspace.ts";

export type Args = Record<string, string>;

/** What the bot has done, as the tests will ask for it. */
export interface Seen {
  posts: Map<Message, { versions: Content[]; unfurls: boolean; file?: { name: string; text: string } }>;
  notices: { user: string; text: string }[];
  typings: string[];
  violations: string[];
}

export class SlackError extends Error {}

/** Slack may return fewer items than were asked for, and some apps get no more than this. */
const PAGE_SIZE = 15;

function refuse(code: string): never {
  throw new SlackError(code);
}

function paged<Item>(items: Item[], { cursor, limit }: Args) {
  const start = Number(cursor ?? 0);
  const end = start + Math.min(PAGE_SIZE, Number(limit ?? PAGE_SIZE));
  const has_more = end < items.length;
  return { items: items.slice(start, end), has_more, response_metadata: { next_cursor: has_more ? String(end) : "" } };
}

/** The Web API methods that take the bot token. */
export function webMethods(
  slack: Workspace,
  seen: Seen,
  origin: string,
  emit: (conversation: Conversation, event: Json) => void,
): Record<string, (args: Args) => Json> {
  function visible(id: string) {
    const found = slack.conversations.get(id);
    return found && (found.kind === "channel" || found.members.has(BOT.user)) ? found : refuse("channel_not_found");
  }
  const joined = (id: string) => (visible(id).members.has(BOT.user) ? visible(id) : refuse("not_in_channel"));
  const messageIn = (channel: string, ts: string, code = "message_not_found") =>
    joined(channel).messages.find((message) => message.ts === ts) ?? refuse(code);
  const after =
    (oldest = "0") =>
    (message: Message) =>
      Number(message.ts) > Number(oldest);

  function malformed(code: string, reason: string): never {
    seen.violations.push(`${code}: ${reason}`);
    refuse(code);
  }

  function contentOf(args: Args): Content {
    const content = { text: args.text ?? "", blocks: JSON.parse(args.blocks ?? "[]") };
    const flaw = flawOf(content);
    return flaw ? malformed(...flaw) : content;
  }

  function post(channel: string, thread_ts: string | undefined, content: Content, fields: Json = {}) {
    const conversation = joined(channel);
    if (thread_ts !== undefined && !/^\d+\.\d{6}$/.test(thread_ts)) malformed("invalid_thread_ts", thread_ts);
    const message = slack.add(conversation, { user: BOT.user, bot_id: BOT.id, thread_ts, ...content, ...fields });
    emit(conversation, message);
    return message;
  }

  return {
    "auth.test": () => ({
      url: "https://team.slack.test/",
      team_id: TEAM,
      user: BOT.name,
      user_id: BOT.user,
      bot_id: BOT.id,
    }),
    "users.info"(args) {
      const { id, name, bot, guest, outsider, language } = slack.users.get(args.user) ?? refuse("user_not_found");
      const user = {
        id,
        team_id: outsider ? "T0OTHER" : TEAM,
        name: name.toLowerCase(),
        profile: { display_name: "", real_name: name },
        is_bot: Boolean(bot),
        is_restricted: Boolean(guest),
        tz: "UTC",
        locale: args.include_locale === "true" ? (language ?? "en-US") : undefined,
      };
      return { user };
    },
    "conversations.info"(args) {
      const { id, kind, name, members, shared } = visible(args.channel);
      if (kind === "im") return { channel: { id, is_im: true, user: name } };
      const is_mpim = kind === "mpim";
      const is_member = members.has(BOT.user);
      return { channel: { id, name, is_mpim, is_private: is_mpim, is_member, is_ext_shared: shared } };
    },
    "conversations.open": ({ users }) => ({
      channel: { id: slack.users.has(users) ? slack.find(users).id : refuse("user_not_found") },
    }),
    "conversations.members"(args) {
      const { items, ...rest } = paged([...visible(args.channel).members], args);
      return { members: items, ...rest };
    },
    "conversations.history"(args) {
      const mainLine = joined(args.channel).messages.filter(
        ({ ts, thread_ts = ts, subtype }) => thread_ts === ts || subtype === "thread_broadcast",
      );
      const { items, ...rest } = paged(mainLine.filter(after(args.oldest)).reverse(), args);
      return { messages: items, ...rest };
    },
    "conversations.replies"(args) {
      const root = messageIn(args.channel, args.ts, "thread_not_found");
      const replies = joined(args.channel).messages.filter((each) => each.thread_ts === root.ts && each !== root);
      const { items, ...rest } = paged(replies.filter(after(args.oldest)), args);
      // The root leads every page, whatever `oldest` says.
      return { messages: [root, ...items], ...rest };
    },
    "chat.postMessage"(args) {
      const content = contentOf(args);
      const message = post(args.channel, args.thread_ts, content);
      const unfurls = args.unfurl_links !== "false" || args.unfurl_media !== "false";
      seen.posts.set(message, { versions: [content], unfurls });
      return { channel: args.channel, ts: message.ts, message };
    },
    "chat.update"(args) {
      const message = messageIn(args.channel, args.ts);
      const record = seen.posts.get(message) ?? refuse("cant_update_message");
      const content = contentOf(args);
      record.versions.push(content);
      emit(joined(args.channel), slack.change(message, { ...content }));
      return { channel: args.channel, ts: message.ts };
    },
    "chat.delete"(args) {
      const message = messageIn(args.channel, args.ts);
      if (!seen.posts.delete(message)) refuse("cant_delete_message");
      emit(joined(args.channel), slack.erase(joined(args.channel), message));
      return {};
    },
    "chat.postEphemeral"(args) {
      if (!joined(args.channel).members.has(args.user)) refuse("user_not_in_channel");
      seen.notices.push({ user: args.user, text: onScreen(contentOf(args)).text });
      return { message_ts: slack.newTs() };
    },
    "assistant.threads.setStatus"(args) {
      if (!args.thread_ts) malformed("invalid_arguments", "a status needs thread_ts");
      messageIn(args.channel_id, args.thread_ts, "invalid_thread_ts");
      seen.typings.push(args.channel_id);
      return {};
    },
    "files.info"(args) {
      const { id, name, mime, data } = slack.files.get(args.file) ?? refuse("file_not_found");
      return { file: { id, name, mimetype: mime, size: data.length, url_private: `${origin}/files/${id}` } };
    },
    "files.getUploadURLExternal"({ filename, length }) {
      if (!filename || !(Number(length) > 0)) malformed("invalid_arguments", "a file needs a name and a length");
      const id = slack.newId("F");
      slack.files.set(id, { id, name: filename, mime: "text/plain", data: Buffer.alloc(0) });
      return { file_id: id, upload_url: `${origin}/upload/${id}` };
    },
    "files.completeUploadExternal"(args) {
      for (const { id } of JSON.parse(args.files)) {
        const { name, data } = slack.files.get(id) ?? refuse("file_not_found");
        const content = { text: "", blocks: [] };
        const message = post(args.channel_id, args.thread_ts, content, { subtype: "file_share", files: [{ id }] });
        seen.posts.set(message, { versions: [content], unfurls: false, file: { name, text: String(data) } });
      }
      return { files: JSON.parse(args.files) };
    },
  };
}
