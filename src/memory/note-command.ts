import { paragraphs } from "../core/markdown/write.ts";
import { asSource } from "../core/source.ts";
import { firstWord, labelled } from "../core/text.ts";
import { stamp } from "../core/time.ts";
import type { Answer, Call, Command } from "../people/call.ts";
import { findChat } from "../people/directory.ts";
import { slugOf } from "./edges.ts";
import { type Note, notesFor, noteVersions, reinstateNote, retireNote, writeNote } from "./notes.ts";

const LONGEST_NOTE = 8000;
const LONGEST_TOPIC = 60;
/** For one chat. Every question is compared with all of them. */
const MOST_NOTES = 500;
const MOST_VERSIONS = 10;
const VERBS = new Map([
  ["show", "show"],
  ["history", "history"],
  ["set", "set"],
  ["edit", "set"],
  ["add", "add"],
  ["append", "add"],
  ["delete", "delete"],
  ["remove", "delete"],
  ["restore", "restore"],
]);

export const noteCommand: Command = {
  name: "note",
  bare: /^(list|(show|delete|history) \S+|(set|add) [^:]+:.+)$/s,
  usage: "[[add|delete] TOPIC[: TEXT]]",
  changes(args) {
    const verb = VERBS.get(firstWord(args)[0]);
    if (verb === "restore") return "forGood";
    return (verb ? verb !== "show" && verb !== "history" : labelled(args) !== undefined) && "reversibly";
  },
  async run(call, args) {
    const { memory } = call.words;
    const all = await notesFor(call.tx, call.audience);
    const [word, rest] = firstWord(args);
    if (word === "" || (word === "list" && !rest)) {
      return { ...memory.notes([...new Set(all.map((note) => note.topic))]), sources: all.map(asSource) };
    }
    const verb = VERBS.get(word);
    const typed = verb ? rest : args;
    if (!typed || typed === "help") return memory.noteUsage;
    const about = (topic: string): Note[] => all.filter((note) => note.slug === slugOf(topic));
    if (verb === "history")
      return show(call, typed, (await noteVersions(call.tx, call.audience, { topic: typed })).slice(0, MOST_VERSIONS));
    if (verb === "restore") return restore(call, typed, all);
    if (verb === "delete") return remove(call, typed, about(typed));

    const [, first = "", others = ""] = /^(\S*)\s*(.*)$/s.exec(typed) ?? [];
    const unlabelled = verb && verb !== "show" ? { label: first, value: others } : undefined;
    const edit = verb === "show" ? undefined : (labelled(typed) ?? unlabelled);
    if (!edit) return show(call, typed, about(typed));
    if (edit.value && about(edit.label).length === 0 && isFull(call, all)) return memory.tooManyNotes(MOST_NOTES);
    return edit.value ? write(call, edit.label, edit.value, about(edit.label), verb === "add") : memory.noteUsage;
  },
};

const isFull = ({ chat }: Call, all: Note[]): boolean =>
  all.filter(({ scope, author }) => scope === chat.id && author !== null).length >= MOST_NOTES;

async function show({ tx, chat, words, timeZone }: Call, topic: string, found: Note[]): Promise<Answer> {
  if (found.length === 0) return words.memory.noSuchNote(topic);
  const pages = [];
  for (const note of found) {
    const elsewhere = note.scope === chat.id ? undefined : (await findChat(tx, note.scope))?.title;
    pages.push(words.memory.note({ ...note, author: note.authorName, when: stamp(note.time, timeZone), elsewhere }));
  }
  return { ...paragraphs(...pages), sources: found.map(asSource) };
}

/** A chat edits its own notes, and open groups each other's too. A note that is kept from facts changes only with them. */
function editable({ chat }: Call, found: Note[]): Note | undefined {
  const written = found.filter(({ author }) => author !== null);
  return written.find((note) => note.scope === chat.id) ?? (chat.kind === "open" ? written[0] : undefined);
}

async function write(call: Call, topic: string, value: string, found: Note[], appending: boolean): Promise<Answer> {
  const { tx, chat, person, words } = call;
  const before = editable(call, found);
  const kept = appending ? before : undefined;
  const text = kept ? `${kept.text}\n${value}` : value;
  if (text.length > LONGEST_NOTE || topic.length > LONGEST_TOPIC)
    return words.memory.noteLimit(LONGEST_TOPIC, LONGEST_NOTE);
  if (before) await retireNote(tx, before);
  const from = [{ id: call.origin.event, scope: chat.id }, ...(kept ? [asSource(kept)] : [])];
  await writeNote(
    tx,
    { scope: chat.id, topic: before?.topic ?? topic, text, author: person.id, authorName: person.name, time: call.now },
    from,
  );
  return {
    ...words.memory.noteSaved(topic, appending ? undefined : before?.text),
    sources: before ? [asSource(before)] : [],
    undo: [before ? `note restore ${before.id}` : `note delete ${topic}`],
  };
}

async function remove(call: Call, topic: string, found: Note[]): Promise<Answer> {
  const note = editable(call, found);
  if (!note && found.some(({ author }) => author === null)) return call.words.memory.noteFromFacts;
  if (!note) return found.length > 0 ? call.words.memory.noteElsewhere : call.words.memory.noSuchNote(topic);
  await retireNote(call.tx, note);
  return {
    ...call.words.memory.noteDeleted(note.topic, note.text),
    sources: [asSource(note)],
    undo: [`note restore ${note.id}`],
  };
}

/** Makes an earlier version the present one. */
async function restore(call: Call, id: string, all: Note[]): Promise<Answer> {
  const version = editable(call, await noteVersions(call.tx, call.audience, { id }));
  if (!version) return call.words.memory.noSuchNote(id);
  const present = editable(
    call,
    all.filter((note) => note.slug === version.slug),
  );
  if (present) await retireNote(call.tx, present);
  await reinstateNote(call.tx, version);
  return show(call, version.topic, [version]);
}
