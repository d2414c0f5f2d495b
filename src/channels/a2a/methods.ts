import { hash } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import type { AgentCard, ListTasksRequest, ListTasksResponse, SendMessageRequest, StreamResponse } from "@a2a-js/sdk";
import {
  ExtendedAgentCardNotConfiguredError,
  PushNotificationNotSupportedError,
  RequestMalformedError,
  TaskNotCancelableError,
  TaskNotFoundError,
  UnsupportedOperationError,
} from "@a2a-js/sdk/errors";
import type { A2ARequestHandler } from "@a2a-js/sdk/server";
import { type Host, NotAdmitted } from "../../core/channel.ts";
import type { Clock } from "../../core/clock.ts";
import { messageOf } from "../../core/errors.ts";
import type { TaskEvent } from "../../core/event.ts";
import type { Log } from "../../core/log.ts";
import { hasEnded, type Task } from "../../core/task.ts";
import type { Caller } from "./index.ts";
import { skillOf, wireTask, wordsOf } from "./shapes.ts";

const LOOK_EVERY = 200;
const LONGEST_ID = 200;

interface Visit {
  caller: Caller;
  card: AgentCard;
  host: Host;
  clock: Clock;
  log: Log;
  /** Aborts when the caller hangs up. Its task goes on. */
  signal: AbortSignal;
}

/** The SDK's own handler keeps its work in memory, and ours must outlast a kill. So only its transport is used. */
export function methodsFor({ caller, card, host, clock, log, signal }: Visit): A2ARequestHandler {
  async function find(id: string): Promise<Task> {
    const task = await host.tasks.find(caller.chat, id);
    if (!task) throw new TaskNotFoundError("You have no task with that id.");
    return task;
  }

  async function give(
    name: string,
    { id, thread }: Pick<Task, "id" | "thread">,
    order: TaskEvent["order"],
  ): Promise<Task> {
    const author = { id: caller.id, name: caller.name, is: "agent" } as const;
    const happening = {
      key: `${caller.id}:${name}`,
      chat: { id: caller.chat, type: "group" },
      time: clock.now(),
    } as const;
    await host.accept([{ ...happening, type: "task", author, task: id, thread, order }]).catch((error) => {
      if (error instanceof NotAdmitted) throw new UnsupportedOperationError(error.message);
      log.warn({ error: messageOf(error) }, "A task could not be stored");
      throw new Error("It could not be stored. Send it again.");
    });
    return find(id);
  }

  /** A task's id comes from its first message's, so a message that is sent again finds the task that it began. */
  async function send({ message, metadata }: SendMessageRequest): Promise<Task> {
    if (!message?.messageId) throw new RequestMalformedError("A message with a messageId is needed.");
    const { messageId, taskId, contextId } = message;
    if (Math.max(messageId.length, contextId.length) > LONGEST_ID)
      throw new RequestMalformedError(`An id may have ${LONGEST_ID} characters.`);
    const text = wordsOf(message);
    const id = hash("sha256", `${caller.id} ${messageId}`).slice(0, 32);
    if (!taskId)
      return give(
        id,
        { id, thread: contextId || id },
        { to: "start", ...skillOf(text, message.metadata?.skill ?? metadata?.skill) },
      );
    const task = await find(taskId);
    if (contextId && contextId !== task.thread) throw new RequestMalformedError("That task has another contextId.");
    return give(`${id} for ${task.id}`, task, { to: "answer", text });
  }

  /** The task as it stands, and again at each change, until `isOver`. */
  async function* changes(first: Task, isOver: (task: Task) => boolean): AsyncGenerator<Task> {
    yield first;
    for (let last = first; !isOver(last) && !signal.aborted; ) {
      await setTimeout(LOOK_EVERY);
      const now = signal.aborted ? last : await find(first.id);
      if (now.state !== last.state || now.status !== last.status) yield now;
      last = now;
    }
  }

  /** A person's approval comes from elsewhere, so a stream stays open for it. */
  async function* stream(first: Task): AsyncGenerator<StreamResponse, void, undefined> {
    for await (const task of changes(first, (one) => hasEnded(one) || one.state === "asking")) {
      const value = wireTask(task);
      const about = { taskId: value.id, contextId: value.contextId, metadata: undefined };
      if (task === first) {
        yield { payload: { $case: "task", value } };
        continue;
      }
      for (const artifact of value.artifacts)
        yield { payload: { $case: "artifactUpdate", value: { ...about, artifact, append: false, lastChunk: true } } };
      yield { payload: { $case: "statusUpdate", value: { ...about, status: value.status } } };
    }
  }

  async function listTasks(asked: ListTasksRequest): Promise<ListTasksResponse> {
    const { contextId, status, statusTimestampAfter, includeArtifacts, pageToken, pageSize = 50 } = asked;
    if (!(pageSize >= 1 && pageSize <= 100) || !/^\d*$/.test(pageToken))
      throw new RequestMalformedError("pageSize is from 1 to 100, and pageToken is the last page's nextPageToken.");
    const all: Task[] = [];
    for (const id of await host.tasks.ids(caller.chat)) {
      const task = await host.tasks.find(caller.chat, id);
      const isOld = task && statusTimestampAfter && task.time < Date.parse(statusTimestampAfter);
      if (task && !isOld) all.push(includeArtifacts ? task : { ...task, results: [] });
    }
    const tasks = all
      .sort((a, b) => b.time - a.time)
      .map(wireTask)
      .filter((task) => (!contextId || task.contextId === contextId) && (!status || task.status?.state === status));
    const end = Number(pageToken) + pageSize;
    const nextPageToken = end < tasks.length ? String(end) : "";
    return { tasks: tasks.slice(Number(pageToken), end), nextPageToken, pageSize, totalSize: tasks.length };
  }

  const noPush = (): Promise<never> => Promise.reject(new PushNotificationNotSupportedError());
  return {
    getAgentCard: async () => card,
    getAuthenticatedExtendedAgentCard: () => Promise.reject(new ExtendedAgentCardNotConfiguredError()),
    async sendMessage(request) {
      const mayReturn = (task: Task): boolean =>
        request.configuration?.returnImmediately || !["queued", "working"].includes(task.state);
      let latest = await send(request);
      for await (const task of changes(latest, mayReturn)) latest = task;
      return wireTask(latest);
    },
    async *sendMessageStream(request) {
      yield* stream(await send(request));
    },
    async *resubscribe({ id }) {
      const task = await find(id);
      if (hasEnded(task)) throw new UnsupportedOperationError("That task has ended. Ask for it with GetTask.");
      yield* stream(task);
    },
    getTask: async ({ id }) => wireTask(await find(id)),
    listTasks,
    async cancelTask({ id }) {
      const before = await find(id);
      const task = hasEnded(before) ? before : await give(`cancel ${id}`, before, { to: "cancel" });
      if (task.state !== "cancelled") throw new TaskNotCancelableError("That task has ended.");
      return wireTask(task);
    },
    createTaskPushNotificationConfig: noPush,
    getTaskPushNotificationConfig: noPush,
    listTaskPushNotificationConfigs: noPush,
    deleteTaskPushNotificationConfig: noPush,
  };
}
