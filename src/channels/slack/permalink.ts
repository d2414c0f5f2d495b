import type { PostId } from "../../core/ids.ts";

/** The address that Slack's own "Copy link" gives. */
export function permalink(
  workspace: string | undefined,
  channel: string | undefined,
  post: PostId,
  thread?: string,
): string | undefined {
  if (!workspace || !channel || !/^\d+\.\d+$/.test(post)) return undefined;
  const link = `${workspace.replace(/\/$/, "")}/archives/${channel}/p${post.replace(".", "")}`;
  return thread && thread !== post ? `${link}?${new URLSearchParams({ thread_ts: thread, cid: channel })}` : link;
}
