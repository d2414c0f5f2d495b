import { z } from "zod";
import type { ToolOffer } from "../model/port.ts";
import type { Tool } from "./tool.ts";

type Described = Pick<Tool, "name" | "description" | "input" | "parameters">;

const schemas = new WeakMap<Described["input"], ToolOffer["parameters"]>();

/** Limits are enforced by the guard, and would only make every request longer. */
const UNSAID = ["$schema", "minLength", "maxLength", "minimum", "maximum", "exclusiveMinimum", "maxItems"];

/** A tool as the model is told of it. */
export function offerOf({ name, description, input, parameters = schemas.get(input) }: Described): ToolOffer {
  if (parameters) return { name, description, parameters };
  const said = JSON.stringify(z.toJSONSchema(input, { io: "input" }), (key, value) =>
    UNSAID.includes(key) ? undefined : value,
  );
  schemas.set(input, JSON.parse(said));
  return { name, description, parameters: JSON.parse(said) };
}
