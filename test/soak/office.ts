import { setTimeout as sleep } from "node:timers/promises";
import { onTestFinished } from "vitest";
import type { FakePlatform, Post, Room } from "../fakes/platform.ts";
import type { Job, SoakRecord } from "./record.ts";

const LOOK_EVERY = 200;
export const GIVING_UP = "The model is not answering";

export interface Place {
  room: Room;
  thread?: string;
  author: Room;
}

export type Office = ReturnType<typeof office>;

/** The people of one platform: where they talk, and what they can see and press. */
export function office(record: SoakRecord, name: string, platform: FakePlatform) {
  const [owner, ...staff] = ["Ira", "Max", "Lin", "Olga"].map((person) => platform.person(person));
  const groups = ["Launch", "Sales", "Design", "Support"].map((title) =>
    platform.group(title, [owner, ...staff], { threads: true }),
  );
  const screens = new Map<Room, { at: number; posts: Post[] }>();
  const pressed = new Set<string>();
  let serial = 0;
  let closed = false;
  onTestFinished(() => {
    closed = true;
  });

  /** Whoever looks also presses Retry wherever the model has failed. */
  function look(room: Room) {
    if (Date.now() - screens.get(room)?.at < LOOK_EVERY) return screens.get(room).posts;
    const posts = platform.posts(room);
    screens.set(room, { at: Date.now(), posts });
    for (const post of posts) {
      if (post.text.includes(GIVING_UP)) press(staff.includes(room) ? room : owner, post, "Retry");
    }
    return posts;
  }

  /** False if the post lacks that button, or it has been pressed since the post last changed. */
  function press(who: Room, post: Post, label: string) {
    const key = `${post.id} ${post.versions.length} ${label}`;
    if (!post.buttons.includes(label) || pressed.has(key)) return false;
    pressed.add(key);
    click(who, post, label);
    return true;
  }

  function click(who: Room, post: Post, label: string) {
    record.count("events");
    void platform.click(who, post, label);
  }

  async function say({ author, room, thread }: Place, text: string) {
    record.count("events");
    const said = await platform.say(author, room, text, { thread });
    void platform.acknowledged().then(() => name === "slack" && record.moments.emit("event acknowledged"));
    return said;
  }

  /** Waits for a post. `meanwhile` gets each of the others, at each look. */
  async function sees(job: Job, what: string, holds: (post: Post) => unknown, meanwhile = (_post: Post) => {}) {
    job.awaits = what;
    for (; !closed; await sleep(LOOK_EVERY)) {
      const posts = look(job.room);
      const found = posts.find(holds);
      if (found) {
        job.awaits = undefined;
        return found;
      }
      posts.forEach(meanwhile);
    }
    return new Promise<never>(() => {});
  }

  return {
    name,
    platform,
    owner,
    staff,
    groups,
    rooms: [owner, ...staff, ...groups],
    places: [] as Place[],
    say,
    sees,
    press,
    click,

    newJob(kind: string, { room, thread }: Place): Job {
      const job = { tag: `${kind}-${name}-${++serial}`, kind, room, thread };
      record.jobs.set(job.tag, job);
      return job;
    },

    /** Addresses the bot, and notes where the answer belongs. */
    async ask(job: Job, place: Place, text: string) {
      const inPrivate = place.room === place.author;
      const isCommand = text.startsWith("/");
      const said = await say(place, inPrivate || isCommand ? text : `@bot ${text}`);
      // On Slack, a mention in a channel's main line is answered in a thread of its own.
      if (name === "slack" && !inPrivate && !isCommand) job.thread ??= said.id;
      return said;
    },

    async ends(job: Job, endsWith: Job["endsWith"], meanwhile?: (post: Post) => void) {
      job.endsWith = endsWith;
      const post = await sees(job, "its ending", endsWith, meanwhile);
      job.endedAt = performance.now();
      return post;
    },
  };
}
