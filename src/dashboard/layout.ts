import { html } from "hono/html";
import type { Reply } from "../core/reply.ts";
import type { Language } from "../core/words/catalogue.ts";
import { isAdmin } from "../people/directory.ts";
import type { Html } from "./html.ts";
import { buttons, form, prose } from "./html.ts";
import type { Shown, View } from "./view.ts";

const MENU = [
  "overview",
  "runs",
  "roundtables",
  "decisions",
  "memory",
  "approvals",
  "schedules",
  "skills",
  "health",
] as const;

const wholePage = (language: Language, title: string, body: Html): Html => html`<!doctype html>
<html lang="${language}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title} · Samovar</title>
<link rel="stylesheet" href="style.css">
<link rel="icon" href="icon.svg">
</head>
<body>${body}</body>
</html>`;

/** A page with the menu around it. `told` is what came of the viewer's last deed. */
export function framed(view: View, page: string, { title, body }: Shown, told?: Reply): Html {
  const { say, person } = view;
  const menu = MENU.filter((name) => name !== "health" || isAdmin(person)).map(
    (name) => html`<a href="${name}" aria-current="${name === page ? "page" : "false"}">${say.pages[name]}</a>`,
  );
  const outcome =
    told &&
    html`<aside role="status">${prose(told)}${buttons(view, told.buttons?.flat() ?? [], { quiet: false })}</aside>`;
  return wholePage(
    view.language,
    title,
    html`<header><b>Samovar</b><nav>${menu}</nav><div class="who">${person.name}${form(view, { signOut: true }, say.signOut)}</div></header>
<main><h1>${title}</h1>${outcome}${body}</main>`,
  );
}

/** A page for someone who is not signed in. */
export const doorstep = (language: Language, title: string, body: Html): Html =>
  wholePage(language, title, html`<main class="doorstep"><h1>${title}</h1>${body}</main>`);
