// Loaded into the bot with --import. It kills the process when a step has done its work and is about to enter the
// journal, which is a moment too short to hit from outside. DIE_AT is that step's name, or a number n for the first
// step with the nth name to come up, which gives rare steps as good a chance as common ones.
import Sqlite from "better-sqlite3";

const statements = Object.getPrototypeOf(new Sqlite(":memory:").prepare("select 1"));
const { run } = statements;
const { DIE_AT } = process.env;
const names = new Set();

statements.run = function (...params) {
  if (this.source.startsWith('insert into "steps"')) {
    const [_run, _position, _event, name, status] = params.flat();
    if (status === "done" && names.add(name) && [name, String(names.size)].includes(DIE_AT))
      process.kill(process.pid, "SIGKILL");
  }
  return run.apply(this, params);
};
