import { html } from "hono/html";
import { skillsFor, textInUse } from "../../agents/skills/finding.ts";
import type { Skill } from "../../agents/skills/skill.ts";
import { glimpse } from "../../core/text.ts";
import { stamp } from "../../core/time.ts";
import type { Lesson } from "../../memory/learning/lessons.ts";
import { openLessons, RUNS_TO_VERIFY } from "../../memory/learning/lessons.ts";
import { useCounts } from "../../memory/learning/skill-runs.ts";
import { historyOf } from "../../memory/learning/versions.ts";
import { isAdmin } from "../../people/directory.ts";
import { lessonButtons } from "../../workflows/learning/deciding.ts";
import { diffOf } from "../../workflows/learning/draft-card.ts";
import type { Html } from "../html.ts";
import { anchor, badge, buttons, byline, cards, folded, form, section } from "../html.ts";
import type { Page, View } from "../view.ts";

export const skillsPage: Page = async (view) => {
  const { tx, audience, say, language, query } = view;
  const skills = await skillsFor(view.gateway.library, tx, audience);
  const all = await openLessons(tx, audience);
  const lessonCards = (some: Lesson[]): Html =>
    cards(
      some.map((lesson) => lessonCard(view, lesson)),
      say.noLessons,
    );
  const uses = await useCounts(tx, audience);
  const about = (skill: Skill): Html =>
    html`<p>${glimpse(skill.description[language], 300)}</p>${byline(
      badge(skill.shipped ? say.origins.shipped : skill.learned ? say.origins.learned : say.origins.file),
      say.uses(uses.get(skill.name) ?? 0),
    )}`;

  if (!query.name) {
    const listed = skills
      .filter(({ unlisted }) => !unlisted)
      .sort((one, other) => (uses.get(other.name) ?? 0) - (uses.get(one.name) ?? 0))
      .map((skill) => html`<li>${anchor(skill.name, "skills", { name: skill.name })}${about(skill)}</li>`);
    return {
      title: say.pages.skills,
      body: html`<ul class="cards columns">${listed}</ul><h2>${say.lessons}</h2>${lessonCards(all)}`,
    };
  }
  const skill = skills.find(({ name }) => name === query.name);
  if (!skill) return undefined;
  const text = await textInUse(view.gateway.library, tx, audience, skill);
  const own = lessonCards(all.filter((lesson) => lesson.skill === skill.name));
  return {
    title: skill.name,
    body: html`${about(skill)}<pre>${text}</pre>${await versionsOf(view, skill)}<h2>${say.lessons}</h2>${own}`,
  };
};

function lessonCard(view: View, lesson: Lesson): Html {
  const { say, person } = view;
  const { status, relapsed, cleanRuns } = lesson;
  const standing = relapsed
    ? badge(say.relapsed, "bad")
    : status === "verified"
      ? badge(say.verified, "good")
      : badge(status === "trial" ? say.onTrial(cleanRuns.length, RUNS_TO_VERIFY) : say.proposed, "warn");
  const mayDecide = isAdmin(person) || lesson.scope === person.id;
  return html`<p class="text">${lesson.text}</p>${byline(standing, lesson.skill)}${mayDecide && buttons(view, lessonButtons(view.words, lesson))}`;
}

async function versionsOf(view: View, { name }: Skill): Promise<Html | false> {
  const { say } = view;
  const history = await historyOf(view.tx, view.audience, name);
  const listed = history.map(({ text, time, authorName }, index) => {
    const mayReturn = isAdmin(view.person) && index < history.length - 1;
    return folded(
      [`v${index + 1}`, stamp(time, view.timeZone), authorName].filter(Boolean).join(" · "),
      html`<pre>${diffOf(history[index - 1]?.text ?? "", text ?? "")}</pre>`,
      mayReturn && form(view, { command: "skill", args: `rollback ${name} ${index + 1}` }, say.rollBack),
    );
  });
  return history.length > 0 && section(say.versions, listed.toReversed().slice(0, 15));
}
