import type { SQLiteTable } from "drizzle-orm/sqlite-core";
import * as automation from "./schema/automation.ts";
import * as budgets from "./schema/budgets.ts";
import * as events from "./schema/events.ts";
import * as knowledge from "./schema/knowledge.ts";
import * as learning from "./schema/learning.ts";
import * as memory from "./schema/memory.ts";
import * as model from "./schema/model.ts";
import * as operating from "./schema/operating.ts";
import * as outbox from "./schema/outbox.ts";
import * as people from "./schema/people.ts";
import * as runs from "./schema/runs.ts";
import * as search from "./schema/search.ts";
import * as tools from "./schema/tools.ts";

/** Every table that both databases have. A test holds this list to the migrations. */
export const TABLES: SQLiteTable[] = [
  automation,
  budgets,
  events,
  knowledge,
  learning,
  memory,
  model,
  operating,
  outbox,
  people,
  runs,
  search,
  tools,
].flatMap((tables) => Object.values(tables));
