import type { Outlet } from "../../core/channel.ts";
import { localPart } from "../../core/ids.ts";
import { type Client, refuse } from "./client.ts";
import type { Directory } from "./directory.ts";
import { type Page, plainPage, render } from "./render.ts";

/** Keeps Slack from finding mentions in the top-level text. chat.update would look for them by default. */
const LITERAL = { parse: "none", link_names: false } as const;

/** chat.update allows a workspace 50 calls a minute. Drafts take 40 and leave the rest to final edits. */
const DRAFT_PACE = { bucket: "slack", everyMs: 1500 };

export function outlet(client: Client, { channelOf }: Directory): Outlet<Page> {
  return {
    render,
    // Slack has no replies but threads, and `to` names the thread already.
    async send(to, page) {
      const channel = await channelOf(to.chat);
      const plain = { ...LITERAL, mrkdwn: false, unfurl_links: false, unfurl_media: false };
      const { ts } = await client.chat.postMessage({ channel, thread_ts: to.thread, ...page, ...plain }).catch(refuse);
      if (!ts) throw new Error("Slack did not say which message it posted.");
      return ts;
    },
    async edit(chat, ts, page) {
      await client.chat.update({ channel: await channelOf(chat), ts, ...page, ...LITERAL }).catch(refuse);
    },
    async remove(chat, ts) {
      await client.chat.delete({ channel: await channelOf(chat), ts }).catch(refuse);
    },
    async upload(to, { name, text, encoding }) {
      // Slack refuses an empty file.
      const upload = {
        channel_id: await channelOf(to.chat),
        filename: name,
        file: Buffer.from(text || "\n", encoding),
      };
      await client.filesUploadV2(to.thread ? { ...upload, thread_ts: to.thread } : upload).catch(refuse);
    },
    async typing({ chat, thread }) {
      // Slack gives apps no such signal outside threads.
      if (!thread) return;
      // Its successor, agents.sessions.setStatus, is not cleared by the answer: a crash would leave it spinning.
      await client.assistant.threads
        .setStatus({ channel_id: await channelOf(chat), thread_ts: thread, status: "is typing…" })
        .catch(refuse);
    },
    // The spinner ended when the click was stored.
    async acknowledge({ ref, thread, author }, notice) {
      if (!notice?.trim()) return;
      const to = { channel: ref, thread_ts: thread, user: localPart(author.id) };
      await client.chat.postEphemeral({ ...to, ...plainPage(notice), ...LITERAL }).catch(refuse);
    },
    draftPace: () => DRAFT_PACE,
  };
}
