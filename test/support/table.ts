export const seatOf = ({ prompt }) => /You are ([\w ]+),/.exec(prompt)[1];
export const asking =
  (name) =>
  ({ schema }) =>
    schema === name;

const REASONS = {
  Architect: "Fewer moving parts leave every door open for later.",
  Operator: "Backups become a file copy that anyone can rehearse.",
  Product: "Shipping this week teaches us more than tuning would.",
  Sceptic: "Nobody has measured concurrent writers under real load.",
  Finance: "A managed server costs ninety euros monthly for nothing.",
  "User advocate": "Customers notice outages, never the brand of database.",
};
export const reasonsOf = (name) => REASONS[name] ?? `Contracts and liabilities worry ${name} most of all.`;

const FRAME = {
  question: "Which database should the service use?",
  options: ["SQLite", "Postgres"],
  facts: [],
  panel: ["architect", "operator", "product", "sceptic"],
  clarity: "clear",
  ask: "",
};
const SUMMARY = {
  why: "It is simpler to run.",
  wouldChange: "A second server",
  nextStep: "Load-test the writes",
};

/** What a scripted table answers, by schema. The Sceptic alone is for Postgres, and nobody is moved. */
export const TABLE = {
  frame: () => FRAME,
  opening: (request) => ({
    ...{ reasons: reasonsOf(seatOf(request)), option: seatOf(request) === "Sceptic" ? "Postgres" : "SQLite" },
    ...{ risk: "Write contention at launch.", confidence: "medium", wouldChange: "Over 500 writes a second" },
  }),
  challenge: (request) => ({
    answer: "That load is hypothetical.",
    convincedBy: null,
    option: /You chose: (\w+)/.exec(request.last)[1],
    confidence: "medium",
  }),
  premortem: () => ({ failure: "The disk filled up unnoticed.", sign: "Slow backups" }),
  summary: () => SUMMARY,
};

export function scriptTable(model, changes = {}) {
  for (const [name, answer] of Object.entries(TABLE))
    model.on(asking(name), (request) => ({ json: { ...answer(request), ...changes[name]?.(request) } }));
}
