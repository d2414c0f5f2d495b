import { randomInt } from "node:crypto";
import { it } from "vitest";
import { soak } from "./soak.ts";

function setting(name: string, otherwise: number) {
  const typed = process.env[name]?.trim();
  if (typed && !/^\d+$/.test(typed)) throw new Error(`${name} cannot be "${typed}". Use a whole number.`);
  return typed ? Number(typed) : otherwise;
}

const [seed, kills] = [setting("SEED", randomInt(1_000_000)), setting("KILLS", 200)];

it(`keeps its promises through ${kills} kills, with seed ${seed}`, { timeout: (kills + 100) * 20_000 }, () =>
  soak(seed, kills),
);
