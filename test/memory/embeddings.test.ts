import { expect, it } from "vitest";
import { DAY, MINUTE, SECOND } from "../../src/core/clock.ts";
import { wordVector } from "../fakes/model.ts";
import { gate, startTeam } from "../support/team.ts";

const EMBEDDING = { SAMOVAR_MODEL_EMBEDDING: "fake-embedder" };
const SYNONYMS = { automobile: "car", purchased: "bought", crimson: "red" };
const SAID = "We bought a red car";
/** It shares a meaning with `SAID`, but no word. */
const ASKED = "purchased crimson automobile";

const knowing = (text) => wordVector(text, SYNONYMS);

async function teamWith(env = EMBEDDING) {
  const team = await startTeam(undefined, { env });
  team.model.embedWith(knowing);
  return Object.assign(team, {
    vectors: () => team.query("select count(*) as n from search_vectors")[0].n,
    embedded: () => team.model.embeddings.flatMap(({ input }) => input),
    async restart(more) {
      await team.stop();
      await team.start(more);
      await team.settle();
    },
    /** Lets time pass, and waits until the work that it wakes has stored so many vectors. */
    async catchesUp(time, vectors) {
      team.clock.jump(time);
      await expect.poll(this.vectors).toBeGreaterThanOrEqual(vectors);
      await team.settle();
    },
  });
}

it("finds by meaning what words alone do not, and charges the chat", async () => {
  const team = await teamWith();
  await team.say(team.max, team.group, "Lunch is at noon");
  await team.say(team.max, team.group, SAID);
  const answer = await team.inGroup(team.ira, `/search ${ASKED}`);
  expect(answer).toContain(SAID);
  expect(await team.inGroup(team.ira, "/search volcano")).not.toContain(SAID);
  const calls = team.query("select * from model_calls where model = 'fake-embedder'");
  expect(calls).toHaveLength(team.model.embeddings.length);
  for (const call of calls) expect(call).toMatchObject({ chat: team.group.id, outcome: "answered", estimated: 0 });
});

it("makes no call without an embedding model, and catches up once there is one", async () => {
  const team = await teamWith({});
  for (let n = 0; n < 40; n++) await team.send(team.max, team.group, `remark${n}`);
  await team.say(team.max, team.group, SAID);
  expect(await team.inGroup(team.ira, `/search ${ASKED}`)).not.toContain(SAID);
  expect(team.model.embeddings).toEqual([]);
  await team.restart(EMBEDDING);
  expect(await team.inGroup(team.ira, `/search ${ASKED}`)).toContain(SAID);
  expect(team.embedded().filter((text) => text.includes("remark"))).toHaveLength(40);
});

it("keeps a private chat's meaning out of the group", async () => {
  const team = await teamWith();
  await team.say(team.max, team.group, "Lunch is at noon");
  await team.inPrivate(team.ira, SAID);
  expect(await team.inGroup(team.ira, `/search ${ASKED}`)).not.toContain(SAID);
  expect(await team.inPrivate(team.ira, `/search ${ASKED}`)).toContain(SAID);
});

it("answers by words while the service is down, and embeds later", async () => {
  const team = await teamWith();
  await team.say(team.max, team.group, "Lunch is at noon");
  const before = team.vectors();
  team.model.embedWith(() => ({ status: 503 }));
  await team.say(team.max, team.group, SAID);
  expect(await team.inGroup(team.ira, "/search car")).toContain(SAID);
  expect(team.vectors()).toBe(before);
  team.model.embedWith(knowing);
  await team.catchesUp(6 * MINUTE, before + 1);
  expect(await team.inGroup(team.ira, `/search ${ASKED}`)).toContain(SAID);
});

it("does not wait for a slow service", async () => {
  const team = await teamWith();
  await team.say(team.max, team.group, SAID);
  team.model.embedWith((text) => {
    if (text !== "car") return knowing(text);
    team.clock.jump(3 * SECOND);
    return gate().passed;
  });
  expect(await team.inGroup(team.ira, "/search car")).toContain(SAID);
  expect(team.logLines.join()).toContain("too slow");
});

it("passes over a text that the provider refuses, but not over everything when it refuses all", async () => {
  const team = await teamWith();
  await team.say(team.max, team.group, "Lunch is at noon");
  const before = team.vectors();
  team.model.embedWith(() => ({ status: 400 }));
  for (const text of ["a poison pill", SAID]) await team.say(team.max, team.group, text);
  team.model.embedWith((text) => (text.includes("poison") ? { status: 400 } : knowing(text)));
  await team.catchesUp(6 * MINUTE, before + 1);
  expect(team.vectors()).toBe(before + 1);
  expect(await team.inGroup(team.ira, `/search ${ASKED}`)).toContain(SAID);
});

it.each([
  ["is changed", { SAMOVAR_MODEL_EMBEDDING: "another" }, (text) => knowing(text).reverse()],
  ["changes size under the same name", EMBEDDING, (text) => wordVector(text, SYNONYMS, 512)],
])("embeds everything anew when the model %s", async (_, env, embedder) => {
  const team = await teamWith();
  await team.say(team.max, team.group, SAID);
  team.model.embedWith(embedder);
  await team.restart(env);
  await team.say(team.max, team.group, "Lunch is at noon");
  expect(await team.inGroup(team.ira, `/search ${ASKED}`)).toContain(SAID);
});

it("stops short of the budget, and goes on the next day", async () => {
  const team = await teamWith({});
  for (let n = 0; n < 100; n++) await team.send(team.max, team.group, `remark${n} ${"word ".repeat(20)}`);
  await team.settle();
  await team.restart({ ...EMBEDDING, SAMOVAR_DAILY_TOKENS: "10000" });
  const today = team.vectors();
  expect(today).toBeGreaterThan(0);
  expect(today).toBeLessThan(100);
  await team.catchesUp(DAY, today + 1);
});

it("keeps no vector of what is forgotten, even while it is being embedded", async () => {
  const team = await teamWith();
  const forget = async (post) => {
    await team.send(team.max, team.group, "/forget", { replyTo: post });
    await expect.poll(() => team.query("select 1 from search_items where terms like '% zanzibar %'")).toEqual([]);
  };
  const orphans = () =>
    team.query(
      "select key from search_vectors union select key from search_sketches except select key from search_items",
    );
  const first = await team.send(team.max, team.group, "Off to Zanzibar");
  await team.settle();
  const before = team.vectors();
  await forget(first);
  expect(team.vectors()).toBe(before - 1);

  const [begun, held] = [gate(), gate()];
  team.model.embedWith((text) => Promise.resolve(begun.open()).then(() => held.passed.then(() => knowing(text))));
  const second = await team.send(team.max, team.group, "Back from Zanzibar");
  await begun.passed;
  await forget(second);
  held.open();
  await team.settle();
  expect(orphans()).toEqual([]);
});
