import { describe, expect, it } from "vitest";
import { HOUR, SECOND } from "../../src/core/clock.ts";
import { Failure } from "../../src/core/errors.ts";
import { testClock } from "../support/clock.ts";
import { gate } from "../support/team.ts";

const origin = { event: "event", chat: "telegram:1", person: "telegram:1" };
const forever = () => new Promise(() => {});

/** What every run engine must do. `open(clock)` gives a database, and a way to make engines on it. */
export function runEngineContract(name, open) {
  async function setUp(workflows) {
    const clock = testClock();
    const opened = await open(clock);
    const world = {
      get db() {
        return opened.db;
      },
      clock,
      badEnds: [],
      engine: undefined,
      /** Abandons whatever is running, as a kill would. */
      async restart(code = workflows) {
        await world.engine?.stop(0);
        world.engine = await opened.newEngine();
        await world.engine.begin(code, async (_tx, run, why) => void world.badEnds.push([run.id, why.kind ?? why]));
      },
      start: (workflow, id, options = {}) => world.engine.start(workflow, id, { id, origin, ...options }),
      idle: () => world.engine.idle(),
    };
    await world.restart();
    return world;
  }

  describe(name, () => {
    it("resumes at the interrupted step, with the same key, and repeats no finished one", async () => {
      const done = [];
      const world = await setUp({
        async work(run) {
          const first = await run.step("first", async () => done.push("first") && { at: new Date(0) });
          await run.step("second", async ({ key }) => (done.push(key) === 2 ? forever() : done.push(first.at)));
        },
      });
      await world.start("work", "a");
      await expect.poll(() => done.length).toBe(2);
      await world.restart();
      await world.idle();
      expect(done).toEqual(["first", done[1], done[1], "1970-01-01T00:00:00.000Z"]);
    });

    it("starts an id once, and not at all if its transaction rolls back", async () => {
      const ran = [];
      const world = await setUp({ work: (run, id) => run.step("note", async () => ran.push(id)) });
      await Promise.all([world.start("work", "a"), world.start("work", "a")]);
      const undone = world.db.atomically((tx) => world.start("work", "b", { tx }).then(() => Promise.reject("undo")));
      await expect(undone).rejects.toBe("undo");
      await world.idle();
      await world.restart();
      await world.idle();
      expect(ran).toEqual(["a"]);
    });

    it("runs a lane in order and lanes side by side, also after a restart", async () => {
      const begun = [];
      const world = await setUp({
        work: (run, id) => run.step("work", async () => (begun.push(id) === 1 ? forever() : undefined)),
      });
      for (const id of ["a1", "a2", "a3", "b1"]) await world.start("work", id, { lane: id[0] });
      await expect.poll(() => begun).toEqual(["a1", "b1"]);
      await expect.poll(async () => (await world.engine.unfinished(origin)).length).toBe(3);
      await world.restart();
      await world.idle();
      expect(begun).toEqual(["a1", "b1", "a1", "a2", "a3"]);
    });

    it("tells a person's active runs from those that wait", async () => {
      const world = await setUp({
        work: (run) => run.step("work", forever),
        wait: (run) => run.waitFor("word", Number.MAX_SAFE_INTEGER),
      });
      const mine = { origin: { ...origin, person: "telegram:7" } };
      for (const name of ["work", "wait"]) await world.start(name, name, mine);
      const names = async (whose) => (await world.engine.unfinished(whose)).map(({ name }) => name);
      await expect.poll(() => names({ person: "telegram:7", active: true })).toEqual(["work"]);
      expect(await names({ person: "telegram:7" })).toEqual(["work", "wait"]);
    });

    it("starts parallel steps in order, and after a restart only those that had not finished", async () => {
      const begun = [];
      let results: unknown;
      const world = await setUp({
        async work(run) {
          results = await run.parallel("each", [1, 2, 3], async (item) => {
            if (begun.push(item) === 2) await forever();
            if (item === 3) throw new Failure({ kind: "badAnswer" });
            return item * 10;
          });
        },
      });
      await world.start("work", "a");
      await expect.poll(() => begun.length).toBe(3);
      await world.restart();
      await world.idle();
      expect(begun).toEqual([1, 2, 3, 2]);
      expect(results).toMatchObject([{ value: 10 }, { value: 20 }, { reason: { trouble: { kind: "badAnswer" } } }]);
    });

    it("keeps a signal that was sent before the wait, and one sent while nothing ran", async () => {
      const got = [];
      const slow = gate();
      const world = await setUp({
        async work(run) {
          await run.step("slow", () => slow.passed);
          const both = [await run.waitFor("go", 8e15), await run.waitFor("go", 8e15)];
          await run.step("note", async () => got.push(...both));
        },
      });
      await world.start("work", "a");
      await world.engine.signal("a", "go", "early");
      slow.open();
      await world.idle();
      await world.engine.stop(0);
      await world.engine.signal("a", "go", "late");
      await world.restart();
      await world.idle();
      expect(got).toEqual(["early", "late"]);
    });

    it("holds a deadline across a restart", async () => {
      const got = [];
      const world = await setUp({
        async work(run) {
          const deadline = await run.step("when", async () => world.clock.now() + HOUR);
          got.push(await run.waitFor("go", deadline));
        },
      });
      await world.start("work", "a");
      await world.idle();
      world.clock.jump(HOUR / 2);
      await world.restart();
      await world.idle();
      expect(got).toEqual([]);
      world.clock.jump(HOUR / 2);
      await expect.poll(() => got).toEqual([undefined]);
    });

    it("retries a step with backoff, and then fails the run", async () => {
      let tries = 0;
      const world = await setUp({
        work: (run) => run.step("flaky", () => Promise.reject(new Error(`try ${++tries}`)), { retries: 2 }),
      });
      await world.start("work", "a");
      await expect.poll(() => tries).toBe(1);
      world.clock.jump(SECOND);
      await expect.poll(() => tries).toBe(2);
      world.clock.jump(2 * SECOND);
      await world.idle();
      expect([tries, world.badEnds]).toEqual([3, [["a", "bug"]]]);
    });

    it("never runs a once-only step again after an interruption, unless a person retries it", async () => {
      let paid = 0;
      const world = await setUp({
        work: (run) => run.step("pay", async () => (++paid === 1 ? forever() : "paid"), { once: true }),
      });
      await world.start("work", "a");
      await expect.poll(() => paid).toBe(1);
      await world.restart();
      await world.idle();
      expect([paid, world.badEnds]).toEqual([1, [["a", "interrupted"]]]);
      expect([await world.engine.retry("a"), await world.engine.retry("a")]).toEqual([true, false]);
      await world.idle();
      expect(paid).toBe(2);
    });

    it("gives a parent its children's results, and cancels them with it", async () => {
      const seen = [];
      const world = await setUp({
        async parent(run, id) {
          const child = await run.child("child", id);
          seen.push(await child.result());
        },
        child: (run, id) =>
          run.step("work", async ({ signal }) => {
            if (id === "quick") return "result";
            signal.addEventListener("abort", () => seen.push("aborted"));
            return seen.push("begun") && forever();
          }),
      });
      await world.start("parent", "quick");
      await expect.poll(() => seen).toEqual(["result"]);
      await world.start("parent", "slow");
      await expect.poll(() => seen).toContain("begun");
      expect([await world.engine.cancel("slow"), await world.engine.cancel("slow")]).toEqual([true, false]);
      expect([seen.at(-1), world.badEnds]).toEqual(["aborted", [["slow", "cancelled"]]]);
    });

    it.each([
      ["a renamed step", { work: (run) => run.step("other", async () => {}) }],
      ["a removed step", { work: async () => {} }],
      ["a removed workflow", {}],
    ])("fails a run as outdated after %s", async (_, upgraded) => {
      const world = await setUp({
        work: (run) => run.step("first", async () => {}).then(() => run.waitFor("go", 8e15)),
      });
      await world.start("work", "a");
      await world.idle();
      await world.restart(upgraded);
      await world.engine.signal("a", "go", null);
      await world.idle();
      expect(world.badEnds).toEqual([["a", "outdated"]]);
    });

    it.each([
      ["a step inside a step", (run) => run.step("outer", () => run.step("inner", async () => {}))],
      ["a wait inside a lane", (run) => run.sleep(0)],
    ])("refuses %s", async (_, work) => {
      const world = await setUp({ work });
      await world.start("work", "a", { lane: "lane" });
      await world.idle();
      expect(world.badEnds).toEqual([["a", "bug"]]);
    });
  });
}
