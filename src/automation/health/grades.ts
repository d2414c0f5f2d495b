import type { Area, Rate } from "./measures.ts";

const GRADES = ["A", "B", "C"] as const;
/** Fewer mishaps than this are no trend. */
const FEWEST = 3;

/** From these on it is a B, and a C. For cost they are multiples of last week's, and otherwise shares. */
const LIMITS: Record<Area, [number, number]> = {
  delivery: [0.02, 0.1],
  memory: [0.15, 0.35],
  quality: [0.1, 0.25],
  cost: [1.25, 2],
  schedules: [0.05, 0.2],
  routing: [0.1, 0.25],
};

export interface Graded {
  area: Area;
  /** Unset where nothing has happened, and for cost where nothing had the week before. */
  grade?: (typeof GRADES)[number];
  now: Rate;
  before: Rate;
}

const ratio = ({ part, whole }: Rate): number => part / whole;

export function graded(area: Area, now: Rate, before: Rate): Graded {
  const level = area === "cost" ? ratio(now) / ratio(before) : ratio(now);
  if (!Number.isFinite(level)) return { area, now, before };
  const [warning] = LIMITS[area];
  const passed = LIMITS[area].filter((limit) => level >= limit).length;
  const hasDoubled = area !== "cost" && now.part >= FEWEST && level >= Math.max(2 * ratio(before), warning / 2);
  return { area, now, before, grade: GRADES[Math.min(2, passed + Number(hasDoubled))] };
}
