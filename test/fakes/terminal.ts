import { PassThrough } from "node:stream";
import { expect } from "vitest";
import { terminalChannel } from "../../src/channels/terminal/index.ts";
import { tempFolder } from "../support/store.ts";

/** A person at the terminal, with the part of `FakePlatform` that one private chat can have. */
export async function fakeTerminal() {
  const input = new PassThrough();
  const you = { id: "terminal:you", name: "Ira" };
  const printed: string[] = [];
  let unread = 0;

  function type(line) {
    unread++;
    input.write(`${line}\n`);
  }

  function channel({ clock }) {
    const output = { write: (text) => printed.push(text.trim()) };
    const real = terminalChannel(
      { input, output, name: you.name, folder: tempFolder(), greet() {}, idle: async () => {} },
      clock,
    );
    const counting = (host) => ({ ...host, accept: (events) => host.accept(events).then(() => void unread--) });
    return { ...real, listen: (host, signal) => real.listen(counting(host), signal) };
  }

  const BUTTON = /\[(\/\d+)] (.+?)(?= {2}|$)/g;
  return {
    name: "terminal",
    env: { SAMOVAR_OWNERS: undefined },
    channel,
    violations: [],
    deliverTo() {},
    close: async () => {},
    person: () => you,
    group: () => undefined,
    say: async (_author, _room, text) => type(text),
    click: async (_who, post, label) => type(post.keys[label]),
    acknowledged: () => expect.poll(() => unread).toBe(0),
    posts: () =>
      printed.map((whole, id) => {
        const keys = Object.fromEntries([...whole.matchAll(BUTTON)].map(([, number, label]) => [label, number]));
        const text = whole.replaceAll(BUTTON, "").trim();
        return { id, room: you, text, keys, buttons: Object.keys(keys) };
      }),
  };
}
