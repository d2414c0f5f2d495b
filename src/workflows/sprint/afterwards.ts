import { answerStep } from "../../agents/answer.ts";
import type { Equipped } from "../../agents/loop/toolbox.ts";
import { assign } from "../../agents/specialist.ts";
import type { Attachment } from "../../core/event.ts";
import { md } from "../../core/markdown/write.ts";
import type { Work } from "../../memory/works.ts";
import { markWork } from "../../memory/works.ts";
import { answerOf } from "../../outbox/address.ts";
import type { Workflow } from "../../runs/port.ts";
import { linksIn } from "../../tools/consent.ts";
import { assignmentFor, whyStopped } from "./build.ts";
import { PUBLISHER } from "./deliver.ts";
import { madeIn } from "./files.ts";
import { finish, receive } from "./sprint.ts";
import type { Job, Sprint } from "./state.ts";

/** A change to a delivery is one more task in the same workspace, reviewed like the rest. What was left undone is tried again. */
export const revision =
  (equipped: Equipped): Workflow<{ work: Work<"sprint">; text: string; attachments?: Attachment[] }> =>
  async (run, { work: { record: state }, text, attachments }) => {
    const { db, outbox, voices, workspaces } = equipped;
    const { chat, words } = await voices.scene(db, run.origin);
    const [lead] = state.jobs;
    const isThere = await run.step(
      "find the workspace",
      async () => (await workspaces.open(state.workspace).list()).length > 0,
    );
    if (!lead || !isThere) {
      return run.step("say", async () => {
        await markWork(db, run.id, "failed");
        await outbox.post(db, answerOf(run), words.sprint.gone);
      });
    }

    Object.assign(state.given, await receive(equipped, run, state.workspace, attachments, words));
    const request = text || words.sprint.useTheFiles;
    const jobs = state.jobs.map((job): Job => (job.status === "done" ? job : { ...job, status: "pending" }));
    const change: Job = {
      title: request,
      specialist: lead.specialist,
      after: jobs.map((_, index) => index + 1),
      files: [...new Set(jobs.flatMap(({ files }) => files))],
      criteria: [`${request} (this overrides any other criterion)`],
      status: "pending",
    };
    await finish(equipped, run, {
      ...state,
      jobs: [...jobs, change],
      defects: [],
      seen: [],
      fixes: 0,
      review: undefined,
      contract: { ...state.contract, known: [...state.contract.known, request] },
      sources: [...state.sources, { id: run.origin.event, scope: chat.id }],
      exposure: {
        outside: state.exposure.outside || attachments !== undefined,
        typed: [text],
        links: [...state.exposure.links, ...linksIn(text)],
      },
    });
  };

/** The publisher has only the tools that the operator granted it, and the guard puts each of its calls to a person. */
export const publication =
  (equipped: Equipped): Workflow<Sprint> =>
  async (run, state) => {
    const { db, library, voices, workspaces } = equipped;
    const { words } = await voices.scene(db, run.origin);
    const find = () => library.specialists.find(({ id }) => id === PUBLISHER);
    const { publisher, paths } = await run.step(
      "find the publisher",
      async () => ({
        publisher: find(),
        paths: (await madeIn(workspaces.open(state.workspace), state.given)).map(({ path }) => path),
      }),
      { onReplay: async (was) => ({ ...was, publisher: find() }) },
    );
    const given =
      publisher &&
      paths.length > 0 &&
      assignmentFor(state, publisher, `Publish this finished work: ${paths.join(", ")}`);
    const made = given ? await (await assign(run, given))() : undefined;
    const reply = made?.said
      ? { markdown: made.said }
      : made
        ? md`${whyStopped(words, made.stopped)}`
        : words.sprint.gone;
    await answerStep(equipped, run, reply, { sources: state.sources, outside: true });
  };
