import type { FakePlatform, Room } from "./platform.ts";
import { newDelivery } from "./telegram/delivery.ts";
import { ApiError } from "./telegram/errors.ts";
import { groups } from "./telegram/groups.ts";
import { botMethods } from "./telegram/methods.ts";
import { serve, TOKEN } from "./telegram/server.ts";
import { talk } from "./telegram/talk.ts";
import { BOT, newWorld } from "./telegram/world.ts";

const METHODS = { send: ["sendMessage", "sendDocument"], edit: ["editMessageText"], isMember: ["getChatMember"] };

/** A strict Bot API server on loopback, and the people who use it. */
export async function fakeTelegram(options: { webhook?: boolean; privacyMode?: boolean } = {}) {
  const world = newWorld(options.privacyMode ?? false);
  const delivery = newDelivery();
  const server = await serve(world, { ...botMethods(world), ...delivery.methods });

  const env: Record<string, string> = { TELEGRAM_BOT_TOKEN: TOKEN, TELEGRAM_API_ROOT: server.url };
  if (options.webhook) {
    env.TELEGRAM_WEBHOOK_SECRET = "fake-webhook-secret";
    env.SAMOVAR_PUBLIC_URL = "https://bot.example";
  }

  const platform = {
    ...groups(world, delivery),
    ...talk(world, delivery),
    env,
    deliverTo: delivery.deliverTo,
    acknowledged: delivery.acknowledged,
    downloads: server.downloads,
    violations: server.violations,
    async close() {
      delivery.hold(true);
      await server.close();
    },
    posts: (room: Room) => structuredClone([...world.chatOf(room).posts.values()]),
    typings: (room: Room) => world.chatOf(room).typings,
    notices: (who: Room) =>
      [...world.clicks.values()].flatMap(({ by, notice }) => (by === world.userOf(who).id && notice ? notice : [])),
    fail(call: keyof typeof METHODS, room: Room, { retryAfter, times = 1 }: { retryAfter?: number; times?: number }) {
      const error =
        retryAfter === undefined
          ? new ApiError(500, "Internal Server Error")
          : new ApiError(429, `Too Many Requests: retry after ${retryAfter}`, { retry_after: retryAfter });
      server.faults.push({ methods: METHODS[call], chat: world.chatOf(room).info.id, times, error });
    },
  };

  return {
    ...(platform satisfies FakePlatform),
    /** The bot's own account. */
    bot: BOT,
    /** Every call with the right token, and its `performance.now()` on arrival. */
    calls: server.calls,
    /** The registered menus by language code. The default one is under "". */
    commands: world.commands,
    /** As with /setprivacy at BotFather. */
    setPrivacyMode(on: boolean) {
      world.privacyMode = on;
    },
    /** Resolves when a long poll is waiting. */
    polling: delivery.polling,
    /** While on, polls get the 409 that a second poller causes. */
    conflict: delivery.conflict,
    /** While on, every connection is cut and no webhook is called. */
    down(on: boolean) {
      server.down(on);
      delivery.hold(on);
    },
    /** Delivers an update exactly as given, with the next update id. */
    inject: delivery.inject,
    /** Numbers updates from a low value again, as after a quiet week. */
    restartIds: delivery.restartIds,
    /** Leaves out some ids, as if that many messages had been written before. */
    skipIds(count: number) {
      for (let skipped = 0; skipped < count; skipped++) world.nextId();
    },
    /** Answers the next `times` calls of a method with that error. */
    refuse(method: string, code: number, description: string, times = 1) {
      server.faults.push({ methods: [method], times, error: new ApiError(code, description) });
    },
  };
}
