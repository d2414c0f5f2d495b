import { z } from "zod";
import type { Clock } from "../core/clock.ts";
import { MINUTE } from "../core/clock.ts";
import { asSource } from "../core/source.ts";
import { promptLine } from "../memory/citation.ts";
import { evidenceFor } from "../memory/evidence.ts";
import { queryVector } from "../memory/search/embeddings.ts";
import { languagesIn } from "../memory/search/shelves.ts";
import { translated, writtenIn } from "../memory/translation.ts";
import type { Model } from "../model/port.ts";
import type { Db } from "../store/db.ts";
import type { Tool } from "./tool.ts";
import { tool } from "./tool.ts";

const MOST_HITS = 10;
const TOKENS_EACH = 120;

export const searchTool = ({ db, clock, model }: { db: Db; clock: Clock; model: Model }): Tool =>
  tool({
    name: "search",
    description: "Search the team's talk and facts.",
    input: z.object({ query: z.string().min(1).max(500) }),
    timeoutMs: MINUTE,
    nature: () => ({ risk: "read", reach: "memory", idempotent: true, reversible: true }),
    async run({ query }, { step, audience, scene }) {
      const others = (await languagesIn(db, audience)).filter((language) => language !== writtenIn(query));
      const translations = await Promise.all(others.map((language) => translated(model, step, [query], language)));
      const options = {
        limit: MOST_HITS,
        now: clock.now(),
        explicit: true,
        vector: await queryVector({ db, clock, model }, step, query),
        except: [step.origin.event],
      };
      const evidence = await evidenceFor(db, audience, [query, ...translations.flat()], options);
      if (evidence.length === 0) return { text: "Nothing was found." };
      return {
        text: [
          "Cite what you use by its [#id].",
          ...evidence.map((one) => promptLine({ ...one, outside: false }, scene.timeZone, TOKENS_EACH)),
        ].join("\n"),
        sources: evidence.map(asSource),
        evidence,
        outside: evidence.some((one) => one.outside),
      };
    },
  });
