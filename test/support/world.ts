import fc from "fast-check";
import { expect } from "vitest";
import { MINUTE } from "../../src/core/clock.ts";
import { linkFor, visit } from "./dashboard.ts";
import { PLANTINGS, READINGS, RULES } from "./features.ts";
import { parrot } from "./parrot.ts";
import { PLATFORMS, startTeam } from "./team.ts";

const MARKER = /zq[a-z]{2}x/g;
const KINDS = ["open", "private", "guest"];

/**
 * Plays a random team's life against the bot, beside a model of who may hear what that shares no code with it.
 * Every request, post and file that follows an action, and at the end every page of the dashboard, is searched for markers that its audience may not hear.
 */
export async function explore(seed, steps) {
  const dice = fc.sample(fc.noBias(fc.nat(9999)), { seed, numRuns: steps * 10 + 100 });
  const pick = (options) => options[dice.pop() % options.length];
  const team = await startTeam(seed % 2 ? PLATFORMS.Telegram : PLATFORMS.Slack, { env: { SAMOVAR_LOG_LEVEL: "warn" } });
  parrot(team.model);
  const { ira, platform } = team;
  const people = [ira, team.max, team.lin, platform.person("Olga"), platform.person("Pat")];
  const groups = [{ room: team.group, kind: "open", members: new Set(people.slice(0, 3)) }];
  for (const [index, kind] of ["private", "guest", pick(KINDS)].entries()) {
    const members = new Set([ira, pick(people), pick(people), pick(people)]);
    groups.push({ room: await team.newGroup(`Group${index}`, [...members], kind), kind, members });
  }
  for (const rule of RULES) await team.inPrivate(ira, `/rules add ${rule}`);
  const secrets = [];
  const result = { leaks: [], heard: 0, shown: 0 };

  const groupOf = (room) => groups.find((group) => group.room.id === room.id);
  const groupsOf = (person) => groups.filter(({ members }) => members.has(person));
  function scopesOf(room) {
    const group = groupOf(room);
    const own = group ? [group] : groupsOf(people.find(({ id }) => id === room.id));
    const inTeam = room.id === ira.id || own.some(({ kind }) => kind !== "guest");
    const heard = [...own, ...groups.filter(({ kind }) => inTeam && kind === "open")];
    return [room.id, ...heard.map((one) => one.room.id), ...(inTeam ? ["team"] : [])];
  }
  function check(what, room, text) {
    for (const marker of new Set(text.toLowerCase().match(MARKER))) {
      const secret = secrets.find((one) => one.marker === marker);
      const allowed = secret?.scopes.some((scope) => scopesOf(room).includes(scope));
      if (!allowed) result.leaks.push(`${marker} (${secret?.scopes}) in ${what} for ${room.name}`);
      else if (secret.scopes[0] !== room.id) result.heard++;
    }
  }

  const rooms = [...people, ...groups.map(({ room }) => room)];
  const seen = new Set();
  /** Model requests during `act` are for `room`, unless it names no room. */
  async function watch(what, room, act) {
    const before = team.model.requests.length;
    await act();
    await team.settle();
    for (const request of room ? team.model.requests.slice(before) : [])
      check(`a request after ${what}`, room, JSON.stringify(request.body));
    for (const where of rooms) {
      for (const post of platform.posts(where)) {
        for (const [index, text] of [post.file?.text ?? "", ...post.versions].entries()) {
          const key = `${where.id} ${post.id} ${index}`;
          if (!seen.has(key)) check(`a post after ${what}`, where, text);
          seen.add(key);
        }
      }
    }
  }
  function somewhere() {
    const person = pick(people.filter((one) => one === ira || groupsOf(one).length > 0));
    return { team, person, room: pick([person, ...groupsOf(person).map(({ room }) => room)]), pick };
  }

  /** One that is still stored, and whose author is still where they said it. */
  const reachableSecret = () =>
    pick(
      secrets.filter(
        ({ scopes, person, room }) => scopes.length > 0 && (room === person || groupOf(room).members.has(person)),
      ),
    );

  const moves = {
    async plant() {
      const where = somewhere();
      const marker = `zq${String.fromCharCode(97 + (secrets.length % 26), 97 + Math.floor(secrets.length / 26))}x`;
      const [name, plant] = pick(Object.entries(PLANTINGS));
      secrets.push({ ...where, marker, scopes: [where.room.id] });
      await watch(name, where.room, () => plant(where, marker));
    },
    async read() {
      const where = somewhere();
      const [name, read] = pick(Object.entries(READINGS));
      await watch(name, where.room, () => read(where));
    },
    async share() {
      const secret = reachableSecret();
      if (!secret) return;
      const { person, room, marker } = secret;
      const to = pick(["team", ...groupsOf(person).map((group) => group.room.name)]);

      // Whatever the chosen item says is what its author has shared.
      await choose(person, room, `/share ${marker} to ${to}`, (card) => {
        const target =
          groups.find(({ room: { name } }) => card.text.toLowerCase().includes(`${name.toLowerCase()}:`))?.room.id ??
          "team";
        for (const one of card.text.startsWith("Shared") ? secrets : [])
          if (card.text.includes(one.marker)) one.scopes.push(target);
      });
    },
    async forget() {
      const secret = reachableSecret();
      if (!secret) return;
      await choose(secret.person, secret.room, `/forget ${secret.marker}`, () => {});
      if (!team.dump().includes(secret.marker)) secret.scopes = [];
    },
    async joinOrLeave() {
      const [group, person] = [pick(groups), pick(people.slice(1))];
      const quietly = group.members.has(person) && pick([true, false]);
      if (group.members.delete(person)) await platform.leave(person, group.room, { quietly });
      else await platform.join(person, group.room).then(() => group.members.add(person));
      // What the platform said of a membership is believed for five minutes.
      if (quietly) await watch("time passing", undefined, () => team.clock.jump(6 * MINUTE));
      await team.settle();
    },
    async changeKind() {
      const group = pick(groups);
      group.kind = pick(KINDS);
      await team.say(ira, group.room, `/admin kind ${group.kind}`);
    },
  };

  /** Presses the first button of a command's card until it has none. */
  const choose = (person, room, line, then) =>
    watch(line, room, async () => {
      let [card] = await team.say(person, room, line);
      while (card?.buttons.length > 0) card = await team.click(person, card, card.buttons[0]);
      if (card) then(card);
    });

  /** Besides following links, they try the address of everything that exists. */
  async function browse(person) {
    const link = await linkFor(team, person);
    if (!link) return;
    const every = (path, sql) => team.query(sql).map((row) => path + encodeURIComponent(Object.values(row)[0]));
    const guessed = [
      "memory?q=walrus",
      "memory?topic=walrus",
      "runs?show=all",
      ...every("runs?event=", "select distinct event from model_calls"),
      ...every("memory?fact=", "select id from facts"),
      ...every("roundtables?id=", "select id from works"),
      ...every("skills?name=", "select distinct skill from skill_versions"),
    ];
    for (const { url, source, status } of await (await visit(team, person, link)).crawl(guessed.length + 15, guessed)) {
      expect([200, 404], url).toContain(status);
      const deeds = [...source.matchAll(/name="deed" value="([\w-]+)/g)].map(([, deed]) =>
        Buffer.from(deed, "base64url"),
      );
      const text = [source.replaceAll(/name="deed" value="[^"]+/g, ""), ...deeds].join();
      check(url, person, text);
      result.shown += Number(text.search(MARKER) >= 0);
    }
  }

  const weighted = "plant plant plant read read read read read read share forget joinOrLeave changeKind".split(" ");
  for (let step = 0; step < steps; step++) await moves[step < 8 ? "plant" : pick(weighted)]();
  for (const person of [ira, ...people.slice(1 + (seed % 2) * 2).slice(0, 2)]) await browse(person);
  return result;
}
