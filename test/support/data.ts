import { vi } from "vitest";
import { restoreFrom } from "../../src/cli/backup.ts";
import { readSettings } from "../../src/cli/settings.ts";
import { query } from "./team.ts";

/** `samovar restore` in this process. Returns what it printed. */
export async function restore(file, home) {
  const printed = [];
  const spies = ["log", "error"].map((name) =>
    vi.spyOn(console, name).mockImplementation((line) => printed.push(line)),
  );
  try {
    await restoreFrom(readSettings({ SAMOVAR_HOME: home }), file);
    return printed.join("\n");
  } finally {
    for (const spy of spies) spy.mockRestore();
  }
}

export const rowCounts = (home) =>
  Object.fromEntries(
    query(
      home,
      "select name from pragma_table_list where type = 'table' and name not like 'sqlite%' order by name",
    ).map(({ name }) => [name, query(home, `select count(*) as n from "${name}"`)[0].n]),
  );
