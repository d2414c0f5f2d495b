import { desc, eq, sql } from "drizzle-orm";
import { z } from "zod";
import { arg, args, type Db, prepared } from "../../store/db.ts";
import { among, list } from "../../store/lists.ts";
import { indexed, shelves, sketches, vectors } from "../../store/schema/search.ts";
import { readValue, writeValue } from "../../store/values.ts";
import { bestOf } from "./seeds.ts";
import type { Shelf } from "./shelves.ts";

const SPACE = "embedding space";
const SKETCH_BYTES = 48;
/** Older items are still compared in full when their words make them candidates. */
const MOST_SKETCHES = 100_000;
const SHORTLIST = 150;

const Stored = z.object({ model: z.string(), anchors: z.array(z.string()) });

/** Whose vectors are stored. */
export interface Space {
  model: string;
  /**
   * The directions of some unrelated texts, from which closeness is measured. Models differ widely in how alike they
   * find such texts, and to one that does not know a language, everything in it is alike.
   */
  anchors: Float32Array[];
  /** Their mean. */
  centre: Float32Array;
}

function spaceFrom({ model, anchors: stored }: z.infer<typeof Stored>): Space {
  const anchors = stored.map((anchor) => unit(Float32Array.from(unpacked(anchor))));
  const meanAt = (at: number): number => anchors.reduce((sum, anchor) => sum + (anchor[at] ?? 0), 0) / anchors.length;
  return { model, anchors, centre: Float32Array.from(anchors[0] ?? [], (_, at) => meanAt(at)) };
}

export async function spaceOf(db: Db): Promise<Space | undefined> {
  const stored = await readValue(db, SPACE);
  return stored ? spaceFrom(Stored.parse(JSON.parse(stored))) : undefined;
}

/** Drops every vector, since those of two models cannot be compared. */
export async function startSpace(tx: Db, model: string, unrelated: Float32Array[]): Promise<Space> {
  const stored = { model, anchors: unrelated.map(packed) };
  for (const table of [vectors, sketches]) await tx.delete(table);
  await tx.update(shelves).set({ embeddedTo: 0 });
  await writeValue(tx, SPACE, JSON.stringify(stored));
  return spaceFrom(stored);
}

function dot(one: Float32Array | Int8Array, other: Float32Array | Int8Array): number {
  let sum = 0;
  for (let at = 0; at < one.length; at++) sum += (one[at] ?? 0) * (other[at] ?? 0);
  return sum;
}

function unit(vector: Float32Array): Float32Array {
  const length = Math.sqrt(dot(vector, vector)) || 1;
  return vector.map((value) => value / length);
}

/** A byte for each dimension. Only the direction matters. */
function packed(vector: Float32Array): string {
  const largest = vector.reduce((most, value) => Math.max(most, Math.abs(value)), 0) || 1;
  return Buffer.from(Int8Array.from(vector, (value) => Math.round((value / largest) * 127)).buffer).toString("base64");
}

const unpacked = (stored: string): Int8Array => new Int8Array(Buffer.from(stored, "base64"));

/** A bit for each side of the centre. Dimensions beyond the sketch's size are folded onto it. */
function sketchOf(vector: Float32Array, { centre }: Space): Buffer {
  const folded = new Float32Array(SKETCH_BYTES * 8);
  unit(vector).forEach((value, at) => {
    folded[at % folded.length] = (folded[at % folded.length] ?? 0) + value - (centre[at] ?? 0);
  });
  const byteAt = (at: number): number =>
    folded.subarray(at * 8, at * 8 + 8).reduce((byte, value) => byte * 2 + Number(value > 0), 0);
  return Buffer.from(Array.from({ length: SKETCH_BYTES }, (_, at) => byteAt(at)));
}

const stillIndexed = prepared((db) =>
  db.select({ key: indexed.key, shelf: indexed.shelf }).from(indexed).where(among(indexed.key, "keys")),
);
const insertVector = prepared((db) => db.insert(vectors).values(args("key", "vector")).onConflictDoNothing());
const insertSketch = prepared((db) =>
  db
    .insert(sketches)
    .values(args("key", "shelf", "sketch"))
    .onConflictDoNothing(),
);

/** By key. An item that was forgotten or edited while its vector was being made gets none. */
export async function storeVectors(tx: Db, space: Space, made: Map<number, Float32Array>): Promise<void> {
  for (const { key, shelf } of await stillIndexed(tx).all({ keys: list(made.keys()) })) {
    const vector = made.get(key);
    if (!vector) continue;
    await insertVector(tx).run({ key, vector: packed(vector) });
    await insertSketch(tx).run({ key, shelf, sketch: sketchOf(vector, space).toString("base64") });
  }
}

// Two long strings cost a fraction of what as many rows would.
const sketchesOn = prepared((db) => {
  const latest = db
    .select({ key: sketches.key, sketch: sketches.sketch })
    .from(sketches)
    .where(eq(sketches.shelf, arg("shelf")))
    .orderBy(desc(sketches.key))
    .limit(arg("limit"))
    .as("latest");
  return db
    .select({
      keys: sql<string | null>`string_agg(cast(${latest.key} as text), ',')`,
      sketches: sql<string | null>`string_agg(${latest.sketch}, '')`,
    })
    .from(latest);
});
const vectorsAt = prepared((db) => db.select().from(vectors).where(among(vectors.key, "keys")));

const BITS_SET = Uint8Array.from({ length: 256 }, (_, byte) => byte.toString(2).replaceAll("0", "").length);

/** The items of some shelves whose sketches are most like the query's. */
export async function shortlistFor(db: Db, held: Shelf[], space: Space, query: Float32Array): Promise<number[]> {
  const wanted = sketchOf(query, space);
  const items = held.reduce((sum, shelf) => sum + shelf.items, 0);
  const likeness = new Map<number, number>();
  for (const shelf of held) {
    const found = await sketchesOn(db).get({
      shelf: shelf.key,
      limit: Math.ceil((MOST_SKETCHES * shelf.items) / items),
    });
    const bytes = Buffer.from(found?.sketches ?? "", "base64");
    const keys: number[] = JSON.parse(`[${found?.keys ?? ""}]`);
    keys.forEach((key, row) => {
      let differing = 0;
      for (let at = 0; at < SKETCH_BYTES; at++)
        differing += BITS_SET[(bytes[row * SKETCH_BYTES + at] ?? 0) ^ (wanted[at] ?? 0)] ?? 0;
      likeness.set(key, -differing);
    });
  }
  return bestOf(likeness, SHORTLIST);
}

/** How near some items are to the query, by key: 0 is as near as unrelated text, and 1 is the same. */
export async function closenessOf(
  db: Db,
  keys: number[],
  { anchors }: Space,
  query: Float32Array,
): Promise<Map<number, number>> {
  const direction = unit(query);
  const [nearest = 0, next = 0] = anchors.map((anchor) => dot(direction, anchor)).sort((one, other) => other - one);
  const floor = Math.min((nearest + next) / 2, 0.99);
  const closeness = new Map<number, number>();
  for (const { key, vector } of await vectorsAt(db).all({ keys: list(keys) })) {
    const values = unpacked(vector);
    const cosine = dot(direction, values) / (Math.sqrt(dot(values, values)) || 1);
    closeness.set(key, (cosine - floor) / (1 - floor));
  }
  return closeness;
}
