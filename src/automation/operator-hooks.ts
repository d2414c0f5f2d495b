import { spawn } from "node:child_process";
import { z } from "zod";
import type { Services } from "../agents/services.ts";
import { SECOND } from "../core/clock.ts";
import { Failure } from "../core/errors.ts";
import { clip, fold } from "../core/text.ts";
import type { SessionStart } from "../memory/sessions.ts";
import { closeSession } from "../memory/sessions.ts";
import type { Step } from "../runs/port.ts";
import { readValue, writeValue } from "../store/values.ts";
import type { Action, Objection, ToolHook } from "../tools/hooks.ts";
import type { Result, Use } from "../tools/tool.ts";
import type { SessionStartHook, SessionStopHook } from "./hooks.ts";

const MOMENTS = ["session-start", "session-stop", "before-tool", "after-tool"] as const;
const LONGEST_OUTPUT = 4000;
const LAST_OUTPUT_MS = 250;
const BLOCKS = 2;

/** The `hooks` of samovar.yaml. */
export const hooksFile = z
  .array(
    z.strictObject({
      on: z
        .string()
        .transform((typed) =>
          fold(typed)
            .trim()
            .replaceAll(/[\s_]+/g, "-"),
        )
        .pipe(z.enum(MOMENTS)),
      command: z.string().trim().min(1),
      /** Seconds. */
      timeout: z.coerce.number().positive().max(600).default(10),
      tools: z.array(z.string()).optional(),
    }),
  )
  .nullish();
export type OperatorHook = NonNullable<z.infer<typeof hooksFile>>[number];

/** `exit` is null if it was killed, as when its time was up. */
function call(
  { command, timeout, on }: OperatorHook,
  home: string,
  input: object,
): Promise<{ exit: number | null; stdout: string; stderr: string }> {
  // A group of its own, so that a timeout ends whatever it started. It gets none of the bot's keys.
  const child = spawn(command, {
    shell: true,
    cwd: home,
    detached: true,
    env: { PATH: process.env.PATH, HOME: process.env.HOME },
  });
  const printed = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (text) => {
      printed[name] = clip(printed[name] + text, LONGEST_OUTPUT);
    });
  }
  child.stdin.on("error", () => {}).end(JSON.stringify({ on, ...input }));
  return new Promise((resolve, reject) => {
    let timer = setTimeout(() => {
      if (child.pid) process.kill(-child.pid, "SIGKILL");
    }, timeout * SECOND);
    function finish(): void {
      clearTimeout(timer);
      resolve({ exit: child.exitCode, ...printed });
    }
    child.on("error", reject).on("close", finish);
    // Its output stays open for as long as anything runs that it left in the background.
    child.on("exit", () => {
      clearTimeout(timer);
      timer = setTimeout(finish, LAST_OUTPUT_MS);
    });
  });
}

/** A session's hook that fails or hangs is only logged. */
export function operatorHooks(
  services: Services,
  all: OperatorHook[],
  home: string,
): { tool: ToolHook[]; start: SessionStartHook[]; stop: SessionStopHook[] } {
  const { db } = services;
  const at = (moment: OperatorHook["on"]): OperatorHook[] => all.filter(({ on }) => on === moment);

  async function atSession(
    moment: OperatorHook["on"],
    step: Step,
    { id, chat, thread, person }: SessionStart,
  ): Promise<string> {
    const said = [];
    for (const hook of at(moment)) {
      const { exit, stdout, stderr } = await call(hook, home, { session: id, chat, thread, person });
      if (exit === BLOCKS) throw new Failure({ kind: "blocked", detail: stderr.trim() });
      if (exit === 0) said.push(stdout.trim());
      else step.log.warn({ on: moment, exit, stderr }, "An operator's hook failed or timed out");
    }
    return said.join("\n").trim();
  }

  const start: SessionStartHook = async ({ session, scene, step }) => {
    const name = `hooks ${session.id}`;
    const text = (await readValue(db, name)) ?? (await atSession("session-start", step, session));
    if (!step.origin.background) await writeValue(db, name, text);
    return {
      title: "From whoever runs you",
      tokens: 1000,
      items: text ? [{ text, source: { id: name, scope: scene.chat.id } }] : [],
    };
  };

  const stop: SessionStopHook = {
    name: "run the operator's hooks",
    async run(step, session) {
      await writeValue(db, `hooks ${session.id}`, undefined);
      // A closed session is passed over by the hooks that follow.
      await atSession("session-stop", step, session).catch((error) =>
        error instanceof Failure ? closeSession(db, session.id) : Promise.reject(error),
      );
    },
  };

  const tool = [...at("before-tool"), ...at("after-tool")].map((hook) => toolHook(hook, home));
  return { tool, start: at("session-start").length > 0 ? [start] : [], stop: [stop] };
}

/** One that fails or hangs blocks the call. */
function toolHook(hook: OperatorHook, home: string): ToolHook {
  async function consult({ tool, input }: Action, { scene }: Use, result?: Result): Promise<Objection> {
    if (hook.tools && !hook.tools.includes(tool)) return undefined;
    const told = { tool, input, result: result?.text, chat: scene.chat.id, person: scene.person.id };
    const { exit, stderr } = await call(hook, home, told);
    if (exit === 0) return undefined;
    if (exit === BLOCKS) return { block: stderr.trim() || "a hook refused it" };
    return { block: `a hook ${exit === null ? "timed out" : `failed with status ${exit}`}` };
  }
  const named = { name: hook.on, timeoutMs: (hook.timeout + 1) * SECOND };
  return hook.on === "before-tool"
    ? { ...named, before: consult }
    : { ...named, after: (action, result, use) => consult(action, use, result) };
}
