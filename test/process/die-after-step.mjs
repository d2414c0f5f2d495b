// Loaded into the bot with --import. It kills the process the moment that a step is in the journal,
// which is a moment too short to hit from outside. Steps that end together share a commit, so it says how many.
import { writeSync } from "node:fs";
import Sqlite from "better-sqlite3";

const statements = Object.getPrototypeOf(new Sqlite(":memory:").prepare("select 1"));
const { run } = statements;
let recorded = 0;

statements.run = function (...params) {
  const result = run.apply(this, params);
  if (this.source.startsWith('insert into "steps"')) recorded++;
  if (recorded > 0 && !this.database.inTransaction) {
    writeSync(2, `steps in the last commit: ${recorded}\n`);
    process.kill(process.pid, "SIGKILL");
  }
  return result;
};
