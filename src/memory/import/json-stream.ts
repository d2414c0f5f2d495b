import { getManyValues, isMany, none } from "stream-chain/defs.js";
import { Assembler } from "stream-json/core/assembler.js";
import { jsonParser, type TokenSource } from "stream-json/core/parser.js";
import { DEEPEST_JSON } from "../../core/json.ts";
import type { File } from "./files.ts";
import type { BadRecord } from "./past.ts";
import { LARGEST_RECORD, type Reading, TOO_LARGE, utf8, whyNotJson } from "./reading.ts";

export interface Item {
  value: unknown;
  /** The object that holds its list, as far as that has been read. */
  owner: unknown;
  /** Where it ends. */
  line: number;
}

class TooLarge extends Error {}

/**
 * The items of some of a JSON file's lists, a few at a time, without ever holding the file. `isWanted` is given each
 * object or list around a list, each followed by the key that is open in it. Nothing follows a `BadRecord`.
 */
export async function* itemsIn(
  file: File,
  reading: Reading,
  isWanted: (around: unknown[]) => boolean,
): AsyncGenerator<Item[] | BadRecord> {
  // Its type leaves out `none`, which ends the input.
  const parse = jsonParser({ streamValues: false, maxDepth: DEEPEST_JSON }) as (
    text: string | typeof none,
  ) => ReturnType<TokenSource>;
  const assembler = new Assembler();
  const decoder = utf8();
  const items: Item[] = [];
  let line = 1;
  let sinceItem = 0;

  function feed(text: string | typeof none): void {
    const tokens = parse(text);
    for (const token of isMany(tokens) ? getManyValues(tokens) : []) {
      const { current, stack } = assembler.consume(token);
      if (Array.isArray(current) && current.length > 0 && isWanted(stack))
        items.push({ value: current.pop(), owner: stack.at(-2), line });
    }
  }

  let problem = "";
  try {
    for await (const bytes of await file.open()) {
      reading.advance(bytes.length);
      // A line at a time, so that a fault has a place and costs nothing before it.
      for (const text of decoder.decode(bytes, { stream: true }).split(/(?<=\n)/)) {
        feed(text);
        if (text.endsWith("\n")) line++;
      }
      sinceItem = items.length > 0 ? 0 : sinceItem + bytes.length;
      if (sinceItem > LARGEST_RECORD) throw new TooLarge();
      yield items.splice(0);
    }
    problem = "the file ends too soon. Export it again";
    feed(none);
  } catch (error) {
    yield items;
    yield { at: `${file.name}:${line}`, problem: problem || `nothing from here on was read, because ${whyOf(error)}` };
  }
}

function whyOf(error: unknown): string {
  if (error instanceof TooLarge) return `a record ${TOO_LARGE}`;
  if (error instanceof RangeError) return `it is nested more than ${DEEPEST_JSON} deep`;
  return error instanceof Error && /^parser/i.test(error.message) ? "it is not valid JSON" : whyNotJson(error);
}
