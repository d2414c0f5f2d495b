import { describe, expect, it } from "vitest";
import { HOUR } from "../../src/core/clock.ts";
import { call, probe, resultsIn, script } from "../support/scripts.ts";
import { PLATFORMS, startTeam } from "../support/team.ts";

const LONG = "an order for forty chairs, two tables and a sofa, to be delivered on the third of March";

async function ordering(platform = PLATFORMS.Telegram, nature = {}, run = undefined, timeoutMs = undefined) {
  const order = probe("order", { risk: "write", idempotent: false, ...nature }, run, timeoutMs);
  const team = await startTeam(platform, { extras: { tools: [order] } });
  script(team.model, "chairs", call("order", { what: LONG }));
  const [card] = await team.say(team.max, team.group, "@bot get us chairs");
  return { team, order, card };
}

describe.each(Object.entries(PLATFORMS))("an approval on %s", (_, platform) => {
  it("shows the exact action, its reason and who asked, and lets the chat go on (report 29)", async () => {
    const { team, order, card } = await ordering(platform);
    expect(card.text).toMatch(/for Max\? order.*Reason: get us chairs.*cannot be undone/s);
    expect([card.codeBlocks, card.buttons]).toEqual([[`what: ${LONG}`], ["Approve", "Edit", "Reject"]]);
    expect(await team.inGroup(team.max, "@bot meanwhile, hello", { thread: card.thread })).toBe("OK.");
    expect(order.runs).toEqual([]);
  });

  it("acts once after a restart and a double click (report 26)", async () => {
    const { team, order, card } = await ordering(platform);
    await team.stop();
    await team.start();
    const posts = await team.postsAfter(team.group, () =>
      Promise.all(["Approve", "Approve", "Reject"].map((label) => team.platform.click(team.max, card, label))),
    );
    expect([order.runs, posts.map((post) => post.text)]).toEqual([[{ what: LONG }], ["Done."]]);
    expect(team.now(card)).toMatchObject({ text: expect.stringContaining("Approved by Max"), buttons: [] });
  });

  it("acts although the card cannot be edited (report 27)", async () => {
    const { team, order, card } = await ordering(platform);
    team.platform.fail("edit", team.group, { times: 2 });
    await team.platform.click(team.max, card, "Approve");
    await expect.poll(() => order.runs.length).toBe(1);
    expect(team.now(card).buttons).toHaveLength(3);
  });

  it("tells someone without the right so, and stays pending (report 28)", async () => {
    const { team, order, card } = await ordering(platform);
    for (const label of card.buttons) expect((await team.click(team.lin, card, label)).buttons).toEqual(card.buttons);
    expect(team.platform.notices(team.lin)).toEqual(Array(3).fill("Only Max, who asked, can decide this."));
    expect(order.runs).toEqual([]);
  });

  it("takes the next message after Edit as the change, and asks again for the new call", async () => {
    const { team, order, card } = await ordering(platform);
    team.model.on("with this change: only ten", { toolCalls: [call("order", { what: "ten chairs" })] });
    expect((await team.click(team.max, card, "Edit")).text).toContain("Max, your next message");
    const second = (await team.say(team.max, team.group, "only ten", { thread: card.thread })).at(-1);
    expect(team.now(card).text).toContain("Sent back by Max: only ten");
    await team.click(team.max, second, "Approve");
    expect(order.runs).toEqual([{ what: "ten chairs" }]);
  });
});

it("gives the agent the reason for a rejection, does not ask twice, and counts the refusal", async () => {
  const { team, order } = await ordering();
  script(team.model, "chairs", call("order", { what: LONG }), call("order", { what: LONG }));
  const posts = await team.say(team.max, team.group, "/reject too dear");
  expect(resultsIn(team.model)).toEqual([
    expect.stringContaining("Max rejected it, saying: too dear"),
    expect.stringContaining("not tried again"),
  ]);
  expect([posts.flatMap((post) => post.buttons), order.runs]).toEqual([[], []]);
  expect(await team.inPrivate(team.ira, "/usage")).toContain("order: 1 of 1");
});

it("becomes a rejection after 72 hours", async () => {
  const { team, order, card } = await ordering();
  team.clock.jump(71 * HOUR);
  await team.inGroup(team.max, "/help");
  expect(team.now(card).buttons).toHaveLength(3);
  team.clock.jump(HOUR);
  await team.seen(team.group, (post) => post.text === "Done.");
  expect(resultsIn(team.model)).toEqual([expect.stringContaining("counts as rejected")]);
  await team.click(team.max, card, "Approve");
  expect([team.now(card).text, order.runs]).toEqual([expect.stringContaining("Nobody answered"), []]);
});

it("is withdrawn by /stop", async () => {
  const { team, order, card } = await ordering();
  await team.inGroup(team.max, "/stop");
  expect((await team.click(team.max, card, "Approve")).text).toContain("Withdrawn");
  expect(order.runs).toEqual([]);
});

it("needs an admin for a dangerous tool, by their role at the click, and waits in their inbox", async () => {
  const { team, order, card } = await ordering(PLATFORMS.Telegram, { risk: "dangerous" });
  await team.say(team.lin, team.group, "morning");
  await team.click(team.max, card, "Approve");
  expect(team.platform.notices(team.max)).toEqual(["Only an admin can decide this."]);
  await team.inPrivate(team.ira, "/admin promote Lin");
  const [copy] = await team.say(team.lin, team.lin, "/inbox");
  await team.inPrivate(team.ira, "/admin demote Lin");
  await team.click(team.lin, copy, "Approve");
  expect(order.runs).toEqual([]);
  await team.click(team.ira, card, "Approve");
  expect([order.runs.length, team.now(copy).buttons]).toEqual([1, []]);
});

it("shows a private request to the admins only when its asker says so", async () => {
  const team = await startTeam();
  await team.say(team.max, team.group, "morning");
  script(team.model, "announce", call("post", { chat: "launch", text: "Cake at **four** @Lin" }));
  const [card] = await team.say(team.max, team.max, "announce the cake");
  expect(await team.inPrivate(team.ira, "/inbox")).toBe("Nothing is waiting for you.");
  const [copy] = await team.postsAfter(team.ira, () => team.click(team.max, card, "Show it to the admins"));
  expect(copy.codeBlocks[0]).toContain(`chat: Launch (${team.group.id})`);
  const [post] = await team.postsAfter(team.group, () => team.click(team.ira, copy, "Approve"));
  expect([post.text, post.pings]).toEqual(["From Max:\n\nCake at four @Lin", []]);
});

it("does not act for an asker who has since left, or from memory that the chat may no longer hear", async () => {
  const order = probe("order", { risk: "dangerous" });
  const team = await startTeam(PLATFORMS.Telegram, { extras: { tools: [order] } });
  script(team.model, "chairs", call("order"));
  await team.ask(team.ira, await team.newGroup("Office", [team.ira], "open"), "/note chairs: from Rhubarb Ltd");
  const [byLin] = await team.say(team.lin, team.group, "@bot get chairs");
  const [byMax] = await team.say(team.max, team.group, "@bot get chairs too");
  const approved = async (card) =>
    (await team.postsAfter(team.group, () => team.click(team.ira, card, "Approve")))[0].text;

  await team.platform.leave(team.lin, team.group);
  expect(await approved(byLin)).toContain("has changed since");
  await team.inGroup(team.ira, "/admin kind guest");
  expect(await approved(byMax)).toContain("has changed since");
  expect(order.runs).toEqual([]);
});

describe("a call that is not idempotent", () => {
  const never = () => new Promise(() => {});

  it("goes to a person after a timeout, and is not retried", async () => {
    const { team, order, card } = await ordering(PLATFORMS.Telegram, {}, never, 50);
    const [question] = await team.postsAfter(team.group, () => team.click(team.max, card, "Approve"));
    expect([question.text, question.buttons]).toEqual([
      expect.stringContaining("Did this happen?"),
      ["It happened", "It did not"],
    ]);
    await team.click(team.max, question, "It happened");
    expect([resultsIn(team.model), order.runs.length]).toEqual([
      [expect.stringContaining("Max says that it took effect")],
      1,
    ]);
  });

  it("goes to a person after an interruption", async () => {
    const { team, order, card } = await ordering(PLATFORMS.Telegram, {}, never, HOUR);
    await team.platform.click(team.max, card, "Approve");
    await expect.poll(() => order.runs.length).toBe(1);
    const stopping = team.stop();
    const hurry = setInterval(() => team.clock.jump(1000), 20);
    await stopping.finally(() => clearInterval(hurry));
    await team.postsAfter(team.group, team.start);
    expect([team.platform.posts(team.group).at(-1).text, order.runs.length]).toEqual([
      expect.stringContaining("Did this happen?"),
      1,
    ]);
  });
});
