// Loaded into the bot with --import. It kills the process the moment that a step is in the journal,
// which is a moment too short to hit from outside.
import Sqlite from "better-sqlite3";

const statements = Object.getPrototypeOf(new Sqlite(":memory:").prepare("select 1"));
const { run } = statements;
let recorded = false;

statements.run = function (...params) {
  const result = run.apply(this, params);
  recorded ||= this.source.startsWith('insert into "steps"');
  if (recorded && !this.database.inTransaction) process.kill(process.pid, "SIGKILL");
  return result;
};
