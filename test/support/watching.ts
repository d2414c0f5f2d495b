import { HOUR } from "../../src/core/clock.ts";
import { stamp, weekdayOf } from "../../src/core/time.ts";
import type { Post, Room } from "../fakes/platform.ts";
import { wrapped } from "./phone.ts";

/** Something that appeared on a phone. `unasked` is a new message in a chat other than where someone had just acted. */
export interface Sight {
  room: Room;
  text: string;
  rows: string[][];
  how: "answer" | "edit" | "notice" | "unasked";
  time: string;
}

/** Acts in a team's chats, and keeps all that its people see of the bot. `rooms` maps each chat to its platform and zone. */
export function watching(team, rooms: Map<Room, { platform; zone: string }>) {
  const sights: Sight[] = [];
  const transcript: string[] = [];
  const shown = new Map<string, string>();
  const noticed = new Map<Room, number>();

  function timeIn(room) {
    const now = stamp(team.clock.now(), rooms.get(room).zone);
    return `${weekdayOf(now).slice(0, 3)} ${now.slice(11)}`;
  }

  function write(heading, text, rows = []) {
    const buttons = rows.map((row) => row.map((label) => `[${label}]`).join(" "));
    transcript.push(heading, ...[...(text ? wrapped(text) : []), ...buttons].map((line) => `  ${line}`));
  }

  function see(room, how, text, rows = []) {
    sights.push({ room, how, text, rows, time: timeIn(room) });
    write(`< ${how}${how === "answer" ? "" : ` in ${room.name}, ${timeIn(room)}`}`, text, rows);
  }

  /** Slack wraps a row that is too long, so there each button counts as a row of its own. */
  const rowsOf = ({ calls }, { buttons }: Post): string[][] =>
    calls
      .map(({ payload }) => payload?.reply_markup?.inline_keyboard?.map((row) => row.map(({ text }) => text)))
      .findLast((rows) => rows?.flat().join() === buttons.join()) ?? buttons.map((label) => [label]);

  /** Returns the new posts in `here`. */
  function look(here?: Room) {
    const fresh: Post[] = [];
    for (const [room, { platform }] of rooms) {
      for (const post of platform.posts(room)) {
        const [key, face] = [`${room.id} ${post.id}`, `${post.text} ${post.buttons}`];
        if (shown.get(key) === face) continue;
        const how = shown.has(key) ? "edit" : room === here ? "answer" : "unasked";
        shown.set(key, face);
        see(room, how, post.file ? `📎 ${post.file.name}` : post.text, rowsOf(platform, post));
        if (how === "answer") fresh.push(post);
      }
    }
    return fresh;
  }

  async function act(who, room, deed, text, doing) {
    write(`\n> ${who.name} ${deed}${room === who ? "in private" : `in ${room.name}`}, ${timeIn(room)}`, text);
    await doing(rooms.get(room).platform);
    await team.settle();
    const notices = rooms.get(room).platform.notices(who);
    for (const notice of notices.slice(noticed.get(who))) see(room, "notice", notice);
    noticed.set(who, notices.length);
    return look(room);
  }

  const roomOf = (post: Post) => [...rooms.keys()].find(({ id }) => id === post.room.id);
  const lastIn = (room): Post => rooms.get(room).platform.posts(room).at(-1);

  return {
    sights,
    lastIn,
    transcript: () => `${transcript.join("\n").trim()}\n`,
    /** Returns the bot's last new post there, if there is one. */
    say: async (who, room, text, extras = {}) =>
      (await act(who, room, "", text, () => team.send(who, room, text, extras))).at(-1),
    /** Returns the post as it is afterwards. */
    async press(who, post, label) {
      await act(who, roomOf(post), `presses [${label}] `, "", (platform) => platform.click(who, post, label));
      return rooms
        .get(roomOf(post))
        .platform.posts(post.room)
        .find(({ id }) => id === post.id);
    },
    react: (who, post, thumb) =>
      act(who, roomOf(post), `reacts ${thumb} `, "", (platform) => platform.react(who, post, thumb)),
    /** Returns the bot's last new post there. */
    addBot: async (who, room) =>
      (await act(who, room, "adds the bot ", "", (platform) => platform.addBot(who, room))).at(-1),
    /** Lets time pass, an hour at a time, until the clocks in `room` show an hour such as `Tue 09`. */
    async until(room, hour) {
      do {
        await team.pass(HOUR);
        look();
      } while (!timeIn(room).startsWith(hour));
    },
  };
}
