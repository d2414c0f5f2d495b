import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { Extras, FakePlatform, Post, Room, Said } from "./platform.ts";
import { webApi } from "./slack/api.ts";
import { composed, encoded } from "./slack/compose.ts";
import { buttonOn, type Content, onScreen } from "./slack/content.ts";
import { courier, type Envelope } from "./slack/courier.ts";
import { type Seen, webMethods } from "./slack/methods.ts";
import { BOT, type Conversation, type Json, SECRETS, TEAM, type User, workspace } from "./slack/workspace.ts";

const METHODS = { send: "chat.postMessage", edit: "chat.update", isMember: "conversations.members" };
const HOUR = 3_600_000;

/** A Slack workspace on 127.0.0.1 that reaches the bot by Socket Mode, or with `http` by signed requests. */
export async function fakeSlack({ http = false }: { http?: boolean } = {}) {
  const server = createServer((request, response) =>
    wire.isDown() ? request.destroy() : api.serve(request, response),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const slack = workspace();
  const seen: Seen = { posts: new Map(), notices: [], typings: [], violations: [] };
  const wire = courier(server, http);
  const api = webApi(slack, origin, webMethods(slack, seen, origin, tell));
  const deliveries = new Map<string, Envelope[]>();
  const shown = new WeakMap<Post, Content>();
  let firstOfMention = "message";

  const idOf = (room: Room) => room.id.replace("slack:", "");
  const at = (room: Room) => slack.find(idOf(room));
  const messageOf = (said: Said) => at(said.room).messages.find(({ ts }) => ts === said.id);
  const roomOf = ({ id, name }: { id: string; name: string }): Room => ({ id: `slack:${id}`, name });

  function emit(conversation: Conversation, fields: Json) {
    const event = { channel: conversation.id, event_ts: fields.ts ?? slack.newTs(), ...fields };
    const header = { type: "event_callback", team_id: TEAM, event_id: slack.newId("Ev") };
    const payload = structuredClone({ ...header, is_ext_shared_channel: conversation.shared, event });
    wire.send({ type: "events_api", payload });
    return { type: "events_api", payload } as const;
  }

  /** Sends a `message` event if the bot is there to hear it, and an `app_mention` too if `mention` names the bot. */
  function tell(conversation: Conversation, message: Json, mention?: Json) {
    if (!conversation.members.has(BOT.user)) return [];
    const events: Json[] = [{ ...message, channel_type: conversation.kind }];
    if (conversation.kind !== "im" && String(mention?.text).includes(`<@${BOT.user}>`)) {
      events.push({ ...mention, type: "app_mention", subtype: undefined });
    }
    if (firstOfMention === "app_mention") events.reverse();
    return events.map((event) => emit(conversation, event));
  }

  function command(author: Room, room: Room, text: string): Said {
    const id = slack.newId("trigger");
    const user_id = idOf(author);
    const envelope: Envelope = {
      type: "slash_commands",
      payload: { command: "/samovar", text, team_id: TEAM, channel_id: at(room).id, user_id, trigger_id: id },
      onAnswer: (answer) => seen.notices.push({ user: user_id, text: answer }),
    };
    wire.send(envelope);
    deliveries.set(id, [envelope]);
    return { id, room };
  }

  function write(author: Room, room: Room, text: string, extras: Extras) {
    return slack.add(at(room), composed(slack, origin, slack.users.get(idOf(author)), text, extras), extras.time);
  }

  async function say(author: Room, room: Room, text: string, extras: Extras = {}): Promise<Said> {
    const isCommand = text.startsWith("/") && !extras.forwardedFrom;
    // A slash command can neither be typed in a thread nor carry files.
    if (isCommand && !extras.thread && !extras.replyTo && !extras.files) {
      return command(author, room, encoded(slack, text.slice(1)));
    }
    const message = write(author, room, isCommand ? `@bot ${text}` : text, extras);
    deliveries.set(message.ts, tell(at(room), message, message));
    return { id: message.ts, room, thread: message.thread_ts };
  }

  function enter(user: string, room: Room, inviter?: string) {
    const conversation = at(room);
    conversation.members.add(user);
    if (conversation.members.has(BOT.user)) emit(conversation, { type: "member_joined_channel", user, inviter });
    const text = `<@${user}> has joined the channel`;
    tell(conversation, slack.add(conversation, { subtype: "channel_join", user, inviter, text }));
  }

  function postsIn(room: Room): Post[] {
    return at(room).messages.flatMap((message) => {
      const record = seen.posts.get(message);
      if (!record) return [];
      const now = onScreen(record.versions.at(-1));
      const texts = record.versions.map((version) => onScreen(version).text);
      const post = {
        ...now,
        id: message.ts,
        room,
        thread: message.thread_ts === message.ts ? undefined : message.thread_ts,
        versions: texts.filter((text, index) => text !== texts[index - 1]),
        previews: record.unfurls && (now.links.length > 0 || /https?:\/\//.test(now.text)),
        file: record.file,
      };
      shown.set(post, record.versions.at(-1));
      return [post];
    });
  }

  function person(name: string, traits: Omit<User, "id" | "name"> = {}) {
    const user = { id: slack.newId("U"), name, ...traits };
    slack.users.set(user.id, user);
    return roomOf(user);
  }

  const platform: FakePlatform = {
    env: {
      SLACK_BOT_TOKEN: SECRETS.bot,
      SLACK_API_URL: `${origin}/api/`,
      ...(http ? { SLACK_SIGNING_SECRET: SECRETS.signing } : { SLACK_APP_TOKEN: SECRETS.app }),
    },
    deliverTo: wire.deliverTo,
    async close() {
      wire.close();
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
    person,
    group(title, members, traits) {
      const conversation = slack.open("channel", title, [...members.map(idOf), BOT.user]);
      conversation.shared = Boolean(traits?.exposed);
      return roomOf(conversation);
    },
    say,
    openThread: async (author, room, text) => (await say(author, room, text)).id,
    async edit(said, text) {
      const event = slack.change(messageOf(said), { text: encoded(slack, text) });
      tell(at(said.room), event, event.message);
    },
    redeliver: async (said) => deliveries.get(said.id).forEach(wire.send),
    async react(who, post, thumb, { takeBack = false } = {}) {
      const item = { type: "message", channel: at(post.room).id, ts: post.id };
      const reaction = thumb === "👎" ? "-1::skin-tone-3" : "+1";
      const type = takeBack ? "reaction_removed" : "reaction_added";
      emit(at(post.room), { type, channel: undefined, user: idOf(who), reaction, item, item_user: BOT.user });
    },
    async click(who, post, label) {
      // A person may click on what they saw before the message was edited.
      const button = buttonOn(shown.get(post) ?? seen.posts.get(messageOf(post)).versions.at(-1), label);
      if (!button) throw new Error(`No button "${label}" among: ${post.buttons.join(", ")}`);
      const payload = {
        type: "block_actions",
        user: { id: idOf(who), team_id: slack.users.get(idOf(who)).outsider ? "T0OTHER" : TEAM },
        channel: { id: at(post.room).id },
        message: messageOf(post) ?? { ts: post.id, thread_ts: post.thread },
        actions: [{ ...button, action_ts: slack.newTs() }],
      };
      wire.send({ type: "interactive", payload });
    },
    addBot: async (by, room) => enter(BOT.user, room, idOf(by)),
    async removeBot(by, room) {
      at(room).members.delete(BOT.user);
      // Slack sends no member_left_channel for the bot itself, and nothing at all about direct messages.
      if (at(room).kind !== "im") emit(at(room), { type: "channel_left", actor_id: idOf(by) });
    },
    join: async (who, room) => enter(idOf(who), room),
    async leave(who, room, how) {
      at(room).members.delete(idOf(who));
      if (!how?.quietly) emit(at(room), { type: "member_left_channel", user: idOf(who) });
    },
    async expose(room) {
      at(room).shared = true;
      emit(at(room), { type: "channel_shared", connected_team_id: "T0OTHER" });
    },
    acknowledged: wire.acknowledged,
    posts: postsIn,
    notices: (who) => seen.notices.filter(({ user }) => user === idOf(who)).map(({ text }) => text),
    typings: (room) => seen.typings.filter((id) => id === at(room).id).length,
    downloads: api.downloads,
    violations: seen.violations,
    fail: (call, room, how) => void api.faults.push({ method: METHODS[call], channel: at(room).id, times: 1, ...how }),
  };

  return {
    ...platform,
    /** Someone from another workspace. */
    outsider: (name: string) => person(name, { outsider: true }),
    groupDm: (members: Room[]) => roomOf(slack.open("mpim", "mpdm-group-1", [...members.map(idOf), BOT.user])),
    /** Direct messages between two people, which the bot cannot see. */
    dmBetween: (one: Room, other: Room) => roomOf(slack.open("im", "", [idOf(one), idOf(other)])),
    remove: async (said: Said) => void tell(at(said.room), slack.erase(at(said.room), messageOf(said))),
    /** Which of a mention's two events comes first. */
    mentionOrder(first: "message" | "app_mention") {
      firstOfMention = first;
    },
    /** Puts a message into the history, an hour back, and never delivers it. */
    sayBeforeBot: (author: Room, room: Room, text: string): Said => ({
      id: write(author, room, text, { time: Date.now() - HOUR }).ts,
      room,
    }),
    /** Delivers any event about `room`. A `ts` is made up unless it has one. */
    emit: (room: Room, event: Json) => void emit(at(room), { ts: slack.newTs(), ...event }),
    /** Until the next connection (or `deliverTo`), sockets stay open and mute, and talk only enters the history. */
    goSilent: wire.goSilent,
    /** While on, every connection is dropped. Events wait. */
    down: wire.down,
    /** Asks the bot to reconnect, as Slack does every few hours. */
    refresh: wire.refresh,
    /** Resolves once events can reach the bot. */
    connected: wire.connected,
    unacknowledged: wire.unacknowledged,
    /** The scopes that Slack says the bot token has. */
    scopes: api.scopes,
    /** How many sockets the bot has opened so far. */
    socketsOpened: wire.socketsOpened,
    /** Every Web API call so far. */
    calls: api.calls,
    /** Like `fail`, for any Web API method in any room. */
    failMethod: (method: string, how: { retryAfter?: number; times?: number } = {}) =>
      void api.faults.push({ method, times: 1, ...how }),
    /** Leaves calls of `method` unanswered until the returned function is called. */
    stall: api.stall,
  };
}
