import { html } from "hono/html";
import { healthOf } from "../../automation/health/health.ts";
import { tokensText } from "../../core/budget.ts";
import { isAdmin } from "../../people/directory.ts";
import { badge, prose, section, tiles } from "../html.ts";
import type { Page } from "../view.ts";

const GRADE_TONES = { A: "good", B: "warn", C: "bad" };

export const healthPage: Page = async (view) => {
  if (!isAdmin(view.person)) return undefined;
  const { health: say } = view.words;
  const { grades, memory, signs } = await healthOf(view.gateway, view);
  const areas = grades.map(
    ({ area, grade, now, before }) =>
      html`<li><h3>${badge(grade ?? "–", grade && GRADE_TONES[grade])} ${say.areas[area]}</h3><p>${say.figures(area, now, before)}</p>${grade && grade !== "A" && prose(say.advice[area])}</li>`,
  );
  const held = Object.entries(say.kinds).map(([kind, label]): [string, string] => [
    label,
    tokensText(memory[kind as keyof typeof memory]),
  ]);
  return {
    title: say.title,
    body: html`<ul class="cards columns">${areas}</ul>${signs.length > 0 && section(view.say.worthALook, signs.map(prose))}<h2>${say.areas.memory}</h2>${tiles(held)}`,
  };
};
