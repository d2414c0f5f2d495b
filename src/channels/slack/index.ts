import { webApi } from "@slack/bolt";
import { untilAborted } from "../../core/abort.ts";
import type { Channel } from "../../core/channel.ts";
import type { Clock } from "../../core/clock.ts";
import { localPart } from "../../core/ids.ts";
import { chunked } from "../../core/lists.ts";
import type { Log } from "../../core/log.ts";
import { clientOptions, pages, refuse } from "./client.ts";
import { checkAppToken, identify, type Self } from "./credentials.ts";
import { isPrivate, directory as openDirectory } from "./directory.ts";
import { download } from "./download.ts";
import { gap as watchGap } from "./gap.ts";
import { pagesIn, patiently, threadIn } from "./history.ts";
import { serveEvents } from "./http.ts";
import { inbox as openInbox } from "./inbox.ts";
import { readMessage } from "./messages.ts";
import { outlet } from "./outlet.ts";
import { timeOf } from "./payloads.ts";
import { permalink } from "./permalink.ts";
import type { Page } from "./render.ts";
import { listenOnSocket } from "./socket.ts";
import type { Reader } from "./text.ts";

/** Each member takes a call of its own, and Slack allows about a hundred of those a minute. */
const MOST_LOOKED_UP = 100;

type Settings = { botToken: string; apiUrl?: string } & ({ appToken: string } | { signingSecret: string });

/** Listens by Socket Mode if there is an app token, and otherwise for signed requests to `/slack/events`. */
export function slackChannel(settings: Settings, deps: { clock: Clock; log: Log }): Channel {
  const { clock, log } = deps;
  const apiUrl = settings.apiUrl || undefined;
  const clientFor = (token: string) => new webApi.WebClient(token, clientOptions(apiUrl, log));
  const client = clientFor(settings.botToken);
  let self: Self | undefined;
  const directory = openDirectory(client, () => self?.team, deps);

  /** Asks who we are first, if Slack was out of reach when `connect` did. */
  async function reader(): Promise<Reader> {
    self ??= await identify(client);
    return { self, directory };
  }

  const channel: Channel<Page> = {
    name: "slack",
    commandPrefix: "/samovar ",
    handle: () => `@${self?.name ?? "samovar"}`,
    linkTo: ({ chat, thread }, post) => permalink(self?.url, directory.knownChannelOf(chat), post, thread),
    ...outlet(client, directory),

    async connect() {
      self = await identify(client);
      if ("appToken" in settings) await checkAppToken(clientFor(settings.appToken));
    },

    async listen(host, signal) {
      const gap = watchGap(host, client, reader, deps);
      const inbox = openInbox(host, gap, reader, clock);
      const whileOpen = async (open: AbortSignal): Promise<void> => {
        log.info({ mode: "appToken" in settings ? "socket" : "http" }, "Listening on Slack");
        // A call that hangs must hold up neither reconnecting nor stopping.
        if (!open.aborted) await Promise.race([untilAborted(open), gap.follow(open)]);
      };
      await gap.begin();
      if ("appToken" in settings) {
        await listenOnSocket({ appToken: settings.appToken, apiUrl, inbox, whileOpen, ...deps }, signal);
      } else {
        await serveEvents(host, { signingSecret: settings.signingSecret, inbox, log }, signal);
        await whileOpen(signal);
      }
      await inbox.drained();
    },

    async isMember(chat, person) {
      if (isPrivate(chat)) return chat === person;
      const fetchPage = (cursor?: string) =>
        client.conversations.members({ channel: localPart(chat), cursor, limit: 1000 }).catch(refuse);
      for await (const { members } of pages(fetchPage)) if (members?.includes(localPart(person))) return true;
      return false;
    },

    async guestIn(chat) {
      const { members = [] } = await client.conversations
        .members({ channel: localPart(chat), limit: MOST_LOOKED_UP })
        .catch(refuse);
      for (const some of chunked(members, 10)) {
        const guest = (await Promise.all(some.map((id) => directory.person(id)))).find(({ is }) => is === "guest");
        if (guest) return guest;
      }
      return undefined;
    },

    download: (attachment, maxBytes, signal) => download(client, attachment, maxBytes, signal),

    async pastOf({ chat, thread }) {
      const [reading, id] = await Promise.all([reader(), directory.channelOf(chat)]);
      const messages = await threadIn(client, (call) => call().catch(refuse), { channel: id, ts: thread });
      return (await Promise.all(messages.map((message) => readMessage(id, message, reading)))).flat();
    },

    async *historyOf(chat, since, signal) {
      const attempt = patiently(clock, signal);
      const [reading, id] = await Promise.all([attempt(reader), attempt(() => directory.channelOf(chat))]);
      // A reply that was also sent to the channel comes once on the main line and once in its thread.
      const given = new Set<string>();
      for await (const page of pagesIn(client, attempt, { channel: id, since })) {
        const fresh = page.filter(({ ts }) => timeOf(ts) >= since && !given.has(ts));
        for (const { ts, subtype } of fresh) if (subtype === "thread_broadcast") given.add(ts);
        const messages = (await Promise.all(fresh.map((message) => readMessage(id, message, reading)))).flat();
        if (messages.length > 0) yield messages;
      }
    },
  };
  return channel;
}
