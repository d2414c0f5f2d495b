import { join } from "node:path";
import { ListTasksRequest } from "@a2a-js/sdk";
import Sqlite from "better-sqlite3";
import { expect, it } from "vitest";
import { crew, NOTE, write } from "../support/crew.ts";
import { call } from "../support/scripts.ts";
import { writeFiles } from "../support/skills.ts";
import { scriptTable } from "../support/table.ts";
import { gate, startTeam } from "../support/team.ts";
import { agentAt, deliver, stateOf, textOf } from "../support/ways-in.ts";

const TOKENS = { planner: "the-planners-token", insider: "the-insiders-token" };
const QUESTION = "Postgres or SQLite for the launch database?";
const yaml = (planner = {}, insider = { team: true }) =>
  JSON.stringify({
    a2a: { planner: { token: TOKENS.planner, ...planner }, insider: { token: TOKENS.insider, ...insider } },
  });

async function teamWithAgents(settings = yaml(), options = {}) {
  const team = await startTeam(undefined, { yaml: settings, ...options });
  team.model.on(({ schema }) => !schema || ["contract", "plan", "review"].includes(schema), crew(NOTE));
  scriptTable(team.model);
  const [planner, insider] = await Promise.all(Object.values(TOKENS).map((token) => agentAt(team.url, token)));
  /** What the model was shown while `act` ran. */
  async function shownDuring(act) {
    const before = team.model.requests.length;
    await act();
    await team.settle();
    return JSON.stringify(team.model.requests.slice(before));
  }
  return { team, planner, insider, shownDuring };
}

it("offers both skills, and returns a roundtable with its full record", async () => {
  const { team, planner } = await teamWithAgents();
  expect((await planner.client.getAgentCard()).skills.map(({ id }) => id)).toEqual(["roundtable", "sprint"]);
  const task = await planner.send(QUESTION, { messageId: "first" });
  expect([stateOf(task), ...task.artifacts.map(textOf)]).toEqual([
    "COMPLETED",
    expect.stringMatching(/Recommendation.*SQLite/s),
    expect.stringContaining("## Sceptic"),
  ]);
  expect(team.model.requests[0].last).toContain("<outside");

  const calls = team.model.requests.length;
  expect(await planner.send(QUESTION, { messageId: "first" })).toMatchObject({
    id: task.id,
    artifacts: task.artifacts,
  });
  expect(team.model.requests).toHaveLength(calls);
  await team.settle();
  expect(team.query("select id from replies where status <> 'sent'")).toEqual([]);
});

it("streams a task's states and results", async () => {
  const { planner } = await teamWithAgents();
  const seen = [];
  for await (const { payload } of planner.stream(`/Roundtable: ${QUESTION}`)) seen.push(payload);
  expect(seen.map(({ $case }) => $case).join()).toMatch(
    /^task,(statusUpdate,)*artifactUpdate,artifactUpdate,statusUpdate$/,
  );
  expect(stateOf(seen.at(-1).value)).toBe("COMPLETED");
});

it("shows how tasks stand without waiting for the right to write", async () => {
  const { team, planner } = await teamWithAgents();
  const task = await planner.send(QUESTION);
  await team.settle();
  const writer = new Sqlite(join(team.home, "samovar.db"));
  try {
    writer.exec("BEGIN IMMEDIATE");
    expect(stateOf(await planner.get(task))).toBe("COMPLETED");
    const { tasks } = await planner.client.listTasks(ListTasksRequest.fromJSON({}));
    expect(tasks.map(({ id }) => id)).toEqual([task.id]);
  } finally {
    writer.close();
  }
});

it("puts a sprint's plan to the caller, through a restart, and returns the files", async () => {
  const { team, planner } = await teamWithAgents();
  const asked = await planner.send("a launch note", { metadata: { skill: "sprint" } });
  expect([stateOf(asked), textOf(asked.status.message)]).toEqual(["INPUT_REQUIRED", expect.stringContaining("Plan")]);
  await team.stop();
  await team.start();
  const task = await planner.send("approve", { taskId: asked.id });
  expect([stateOf(task), task.id, task.artifacts.map(({ name }) => name)]).toEqual([
    "COMPLETED",
    asked.id,
    ["result.md", "note.md"],
  ]);
  await expect(planner.send("approve", { taskId: asked.id })).rejects.toThrow("not waiting for an answer");
  await expect(planner.client.cancelTask({ id: asked.id })).rejects.toThrow("has ended");

  const second = await planner.send("sprint another note");
  expect(stateOf(await planner.send("reject", { taskId: second.id }))).toBe("FAILED");
  expect(stateOf(await planner.send("sprint"))).toBe("REJECTED");
});

it("leaves a tool's approval to the admins, even for a link that the caller gave", async () => {
  const { team, planner } = await teamWithAgents(`{web: {allowHosts: [127.0.0.1]}, ${yaml().slice(1)}`);
  const { id } = await planner.send("sprint a launch note", { messageId: "same" });
  await planner.send(`also see ${team.url}/healthz`, { taskId: id, messageId: "same" });
  expect(team.model.lastPrompt).toMatch(/The asker wants: <outside[^<]*also see/);
  const work = {
    "Your task: Draft": [call("read_page", { url: `${team.url}/healthz` }), write("note.md", "We launch.")],
  };
  team.model.on(({ schema }) => !schema, crew({ ...NOTE, work }));
  const task = await planner.send("approve", { taskId: id });
  expect([stateOf(task), textOf(task.status.message)]).toEqual(["AUTH_REQUIRED", expect.stringContaining("An admin")]);
  await expect(planner.send("approve", { taskId: id })).rejects.toThrow("not waiting for an answer");
  await team.click(team.ira, await team.seen(team.ira, ({ text }) => text.includes("for planner")), "Reject");
  expect(stateOf(await planner.get(task))).toBe("COMPLETED");
});

it("gives a caller only the MCP servers that name it", async () => {
  const server = { command: process.execPath, args: ["--version"], specialists: ["writer"] };
  const mcpServers = { teamwide: server, granted: { ...server, chats: ["a2a:insider/tasks"] } };
  const { insider, shownDuring } = await teamWithAgents(JSON.stringify({ ...JSON.parse(yaml()), mcpServers }));
  const { id } = await insider.send("sprint a launch note");
  const shown = await shownDuring(() => insider.send("approve", { taskId: id }));
  expect([...new Set(shown.match(/teamwide|granted/g))]).toEqual(["granted"]);
});

it("cancels a task at work, and holds a caller to ten at a time", async () => {
  const { team, planner } = await teamWithAgents();
  team.model.on(
    () => true,
    () => gate().passed,
  );
  const tasks = [];
  for (let count = 0; count < 10; count++) tasks.push(await planner.send(QUESTION, { wait: false }));
  await expect(planner.send(QUESTION, { wait: false })).rejects.toThrow("10 unfinished tasks");
  await expect.poll(async () => stateOf(await planner.get(tasks[0]))).toBe("WORKING");
  for (const { id } of tasks) expect(stateOf(await planner.client.cancelTask({ id }))).toBe("CANCELED");
  await team.settle();

  const page = await planner.client.listTasks(
    ListTasksRequest.fromJSON({ pageSize: 7, status: "TASK_STATE_CANCELED" }),
  );
  const rest = await planner.client.listTasks(ListTasksRequest.fromJSON({ pageToken: page.nextPageToken }));
  expect([...page.tasks, ...rest.tasks].map(({ id }) => id).sort()).toEqual(tasks.map(({ id }) => id).sort());
});

it("keeps each caller's memory and tasks its own, and the team's from whoever was not given it", async () => {
  const { team, planner, insider, shownDuring } = await teamWithAgents();
  await team.say(team.max, team.group, "The launch database must be SQLite, says the walrus.");
  for (const change of ["private Tasks of planner", "open Tasks of insider"])
    expect(await team.inPrivate(team.ira, `/admin kind ${change}`)).toContain("samovar.yaml");
  let task: object;
  const asking = (agent, text) => shownDuring(async () => (task = await agent.send(text)));
  expect(await asking(planner, `${QUESTION} The narwhal wants SQLite for the launch database.`)).not.toContain(
    "walrus",
  );
  expect(await asking(planner, QUESTION)).toContain("narwhal");
  await expect(insider.get(task)).rejects.toThrow("no task");
  await expect(insider.client.cancelTask({ id: task.id })).rejects.toThrow("no task");
  const shown = await asking(insider, QUESTION);
  expect([shown.includes("walrus"), shown.includes("narwhal")]).toEqual([true, false]);
  expect(await shownDuring(() => team.inPrivate(team.ira, QUESTION))).not.toContain("narwhal");

  await team.stop();
  writeFiles(team.home, { "samovar.yaml": yaml({}, {}) });
  await team.start();
  await expect(insider.get(task)).rejects.toThrow("no task");
  expect(await asking(insider, QUESTION)).not.toContain("walrus");
});

it("closes the chat of a caller that is taken off the settings, and opens it again with its tasks", async () => {
  const { team, planner } = await teamWithAgents();
  const task = await planner.send(QUESTION);
  async function statusesWith(settings) {
    await team.stop();
    writeFiles(team.home, { "samovar.yaml": settings });
    await team.start();
    return team.query("select status from chats where id like 'a2a:%' order by id").map(({ status }) => status);
  }
  expect(await statusesWith(JSON.stringify({ a2a: { insider: { token: TOKENS.insider } } }))).toEqual([
    "enabled",
    "removed",
  ]);
  expect(await statusesWith(yaml())).toEqual(["enabled", "enabled"]);
  expect(stateOf(await planner.get(task))).toBe("COMPLETED");
});

it("holds each caller to its own budget, and stops one that an admin has blocked", async () => {
  const { team, planner, insider } = await teamWithAgents(yaml({ budget: 500 }));
  const task = await planner.send(QUESTION);
  expect([stateOf(task), textOf(task.status.message), team.model.requests]).toEqual([
    "FAILED",
    expect.stringMatching(/budget.*500/s),
    [],
  ]);
  expect(stateOf(await insider.send(QUESTION))).toBe("COMPLETED");
  await team.inPrivate(team.ira, "/admin block insider");
  await expect(insider.send(QUESTION)).rejects.toThrow("blocked");
});

it("refuses what is wrong, says why, and starts nothing", async () => {
  const { team, planner } = await teamWithAgents();
  const post = (body, headers = {}) =>
    deliver(`${team.url}/a2a`, body, { authorization: `Bearer ${TOKENS.planner}`, "a2a-version": "1.0", ...headers });
  const rpc = (method, params) => JSON.stringify({ jsonrpc: "2.0", id: 1, method, params });
  for (const [answer, status, why] of [
    [await post("{}", { authorization: "Bearer wrong" }), 401, /bearer token/],
    [await post("x".repeat(1024 * 1024 + 1)), 413, /1 MB/],
    [await post("{"), 400, /not valid JSON/],
    [await post("null"), 200, /"error"/],
    [await post(rpc("SendMessage", {})), 200, /messageId is needed/],
    [await post(rpc("SubscribeToTask", { id: "none" })), 200, /"id":1.*no task/],
    [await post(rpc("message/send", {}), { "a2a-version": "" }), 200, /0\.3.*not supported.*1\.0/],
  ])
    expect(answer).toMatchObject({ status, text: expect.stringMatching(why) });
  await expect(planner.send(" ")).rejects.toThrow("no text");
  await expect(planner.send("x".repeat(40_001))).rejects.toThrow("40000 characters");
  await expect(planner.send("x", { parts: [{ url: `${team.url}/healthz` }] })).rejects.toThrow("Only text");
  await expect(planner.send("x", { metadata: { skill: "digest" } })).rejects.toThrow("roundtable and sprint");
  expect(team.query("select id from events where chat like 'a2a:%'")).toEqual([]);
});
