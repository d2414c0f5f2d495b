// What the audience test drives. A feature that writes or reads memory adds itself here.

const saying =
  (line) =>
  ({ team, person, room }, marker = "") =>
    team.say(person, room, line.replaceAll("MARKER", marker));
const using = (tool, input) => saying(`@bot use the tool ${tool} ${JSON.stringify(input)}`);

/** Says something, and presses `label` on whatever comes back with it. */
const pressing = (line, label) => async (where, marker) => {
  const card = (await saying(line)(where, marker)).find(({ buttons }) => buttons.includes(label));
  if (card) await where.team.click(where.person, card, label);
};

export const PLANTINGS = {
  talk: saying("the walrus plan is MARKER"),
  question: saying("@bot the walrus plan is MARKER. Thoughts?"),
  fact: saying("/remember decision: the [[walrus]] goes to MARKER"),
  rumour: saying("/remember maybe the [[walrus]] likes MARKER"),
  note: saying("/note add walrus: MARKER"),
  reminder: saying("/remind in 100 days feed MARKER"),
  profile: saying("/me my walrus is MARKER"),
  instruction: saying("/always call the walrus MARKER"),
  postmortem: saying("/postmortem problem: the walrus ate MARKER; root cause: hunger"),
  async skill(where, marker) {
    await saying("@bot count the walruses of MARKER")(where, marker);
    await pressing("/skill save walrus-MARKER like MARKER", "Approve")(where, marker);
  },
  async lesson(where, marker) {
    for (const _ of [1, 2, 3]) {
      await saying("@bot count the walruses")(where);
      await saying("/wrong you forgot MARKER")(where, marker);
    }
    await pressing("/lessons", "Approve 1")(where);
  },
};

export const READINGS = {
  ...Object.fromEntries(
    [
      "@bot what is the walrus plan?",
      "/search walrus",
      "/about walrus",
      "/about Max",
      "/decisions",
      "/note walrus",
      "/note history walrus",
      "/memory",
      "/me",
      "/always",
      "/inbox",
      "/log",
      "/why",
      "/new",
      "/distil",
      "/audit",
      "/skills",
      "/lessons",
      "/usage",
      "/health",
      "/help all",
      "/meeting-notes",
      "/postmortem the walrus got out",
    ].map((line) => [line, saying(line)]),
  ),
  "the search tool": using("search", { query: "walrus" }),
  "a command through the model": using("command", { line: "about walrus" }),
  "a personal command through the model": using("command", { line: "memory" }),
  "a roundtable's record": pressing("/roundtable the walrus or not?", "Full record"),
  "an adopted roundtable": pressing("/roundtable the walrus or not?", "Adopt"),
  "one persona": saying("/ask sceptic about the walrus"),
  "a sprint": pressing("/sprint a page on the walrus", "Approve"),
  "a digest": saying("/digest"),
  "a digest of other chats": saying("/digest of all"),
  "a catch-up": saying("/catchup"),
  "the schedules": saying("/schedules"),
  "a loop": pressing("/loop 1m for 1m the walrus", "Start"),
  "a re-check": pressing("@bot what does the walrus like?", "Re-check"),
};

/** Rules that tell the whole team of anything that they can. Notifying takes no model, so it is checked by what is posted. */
export const RULES = [
  ...["message", "fact", "note"].flatMap((on) =>
    ["Launch", "Pat"].map((to) => `tell-${on}-${to} on: ${on}; keyword: walrus; do: notify; to: ${to}`),
  ),
  "react on: note; keyword: walrus; do: run; skill: do; text: Say what you know of the walrus.",
];
