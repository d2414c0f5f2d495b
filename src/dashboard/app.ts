import { readFileSync } from "node:fs";
import type { RequestListener } from "node:http";
import { join } from "node:path";
import { getRequestListener } from "@hono/node-server";
import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { getCookie, setCookie } from "hono/cookie";
import { html } from "hono/html";
import { HTTPException } from "hono/http-exception";
import { secureHeaders } from "hono/secure-headers";
import { z } from "zod";
import { SECOND } from "../core/clock.ts";
import { messageOf } from "../core/errors.ts";
import { SHIPPED } from "../core/package.ts";
import type { Reply } from "../core/reply.ts";
import type { Gateway } from "../gateway/gateway.ts";
import { standing } from "../people/access.ts";
import { audienceOf } from "../people/audience.ts";
import { enableChat, findChat, findPerson } from "../people/directory.ts";
import { carryOut, formKey, sealer } from "./deeds.ts";
import { empty, href, prose } from "./html.ts";
import { doorstep, framed } from "./layout.ts";
import type { HttpSettings } from "./machines.ts";
import { machineRoutes } from "./machines.ts";
import { approvalsPage } from "./pages/approvals.ts";
import { decisionsPage } from "./pages/facts.ts";
import { healthPage } from "./pages/health.ts";
import { memoryPage } from "./pages/memory.ts";
import { overviewPage } from "./pages/overview.ts";
import { roundtablesPage } from "./pages/roundtables.ts";
import { runsPage } from "./pages/runs.ts";
import { schedulesPage } from "./pages/schedules.ts";
import { skillsPage } from "./pages/skills.ts";
import { redeem, signOut, VISIT_LASTS, visitorOf } from "./sign-in.ts";
import type { Page, View } from "./view.ts";
import { pageWords } from "./words.ts";

const COOKIE = "samovar";
const LARGEST_FORM = 256 * 1024;
const ASSETS = { "style.css": "text/css", "icon.svg": "image/svg+xml" };

const PAGES = new Map<string, Page>(
  Object.entries({
    overview: overviewPage,
    runs: runsPage,
    roundtables: roundtablesPage,
    decisions: decisionsPage,
    memory: memoryPage,
    approvals: approvalsPage,
    schedules: schedulesPage,
    skills: skillsPage,
    health: healthPage,
  }),
);

const Posted = z
  .object({ key: z.string().default(""), deed: z.string().default(""), text: z.string().default("") })
  .catch({ key: "", deed: "", text: "" });

/** No page has a script, so none may run. */
const HEADERS = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: ["'none'"],
    styleSrc: ["'self'"],
    imgSrc: ["'self'"],
    formAction: ["'self'"],
    frameAncestors: ["'none'"],
    baseUri: ["'none'"],
  },
  strictTransportSecurity: false,
});

/** Everything that the listener serves besides the channels' own routes. */
export async function site(gateway: Gateway, settings: HttpSettings): Promise<RequestListener> {
  const app = new Hono()
    .use(HEADERS, bodyLimit({ maxSize: LARGEST_FORM }), async (c, next) => {
      await next();
      c.header("Cache-Control", "no-store");
    })
    .route("/", machineRoutes(gateway, settings))
    .get("/", (c) => c.redirect("dashboard/overview"))
    .get("/dashboard", (c) => c.redirect("dashboard/overview"))
    .get("/dashboard/", (c) => c.redirect("overview"))
    .route("/dashboard", dashboard(gateway, settings, await formKey(gateway.db)))
    .onError((error, c) => {
      if (error instanceof HTTPException) return error.getResponse();
      gateway.log.error({ path: c.req.path, error: messageOf(error) }, "A page failed");
      return c.text("Something went wrong on my side. The details are in my log.", 500);
    });
  return getRequestListener(app.fetch, { overrideGlobalObjects: false });
}

function dashboard(gateway: Gateway, { publicUrl }: HttpSettings, key: string): Hono {
  const { db, clock, voices } = gateway;
  const seals = sealer(key);
  /** By visit, what came of its last deed, until the page that follows has shown it. */
  const told = new Map<string, Reply>();
  const { language } = voices.of({ id: "" });
  const outside = pageWords(language);
  const turnAway = (c: Context) => c.html(doorstep(language, outside.signIn, prose(outside.howToSignIn)), 401);

  /** Access is asked anew for every request, so it ends when it does in the chat. */
  async function viewOf(c: Context): Promise<(View & { visit: string }) | undefined> {
    const [visit = "", now] = [getCookie(c, COOKIE), clock.now()];
    const person = await findPerson(db, (await visitorOf(db, visit, now)) ?? "");
    if (!person) return undefined;
    const chat =
      (await findChat(db, person.id)) ?? (await enableChat(db, { id: person.id, type: "private" }, person, now));
    if (!(await standing(gateway, { chat, person }))) return undefined;
    const voice = voices.of(chat, person);
    return {
      ...voice,
      chat,
      person,
      gateway,
      tx: db,
      now,
      visit,
      query: c.req.query(),
      say: pageWords(voice.language),
      audience: await audienceOf(gateway, chat),
      seal: (deed) => seals.seal(visit, deed),
    };
  }

  const app = new Hono();
  for (const [name, type] of Object.entries(ASSETS)) {
    const text = readFileSync(join(SHIPPED, "assets", name), "utf8");
    app.get(`/${name}`, (c) => c.body(text, 200, { "Content-Type": type }));
  }

  // Chat apps fetch a link to preview it, so only the button uses it up.
  app.get("/sign-in", (c) => {
    const button = html`<form method="post" action="sign-in"><input type="hidden" name="key" value="${c.req.query("key")}"><button>${outside.signIn}</button></form>`;
    return c.html(doorstep(language, "Samovar", button));
  });

  // Another site must not sign a browser in as someone else. A seal guards every other form.
  app.post("/sign-in", async (c) => {
    if (!["same-origin", undefined].includes(c.req.header("Sec-Fetch-Site"))) return turnAway(c);
    const visit = await redeem(db, Posted.parse(await c.req.parseBody()).key, clock.now());
    if (!visit) return c.html(doorstep(language, outside.linkSpent, prose(outside.howToSignIn)), 401);
    const secure = publicUrl?.toLowerCase().startsWith("https:");
    // With no path, it holds for the folder in which the browser sees this page.
    setCookie(c, COOKIE, visit, { httpOnly: true, sameSite: "Lax", secure, path: "", maxAge: VISIT_LASTS / SECOND });
    return c.redirect("overview", 303);
  });

  app.get("/:page", async (c) => {
    const view = await viewOf(c);
    if (!view) return turnAway(c);
    const [name, outcome] = [c.req.param("page"), told.get(view.visit)];
    told.delete(view.visit);
    const shown = await PAGES.get(name)?.(view);
    const missing = { title: view.say.notFound, body: empty(view.say.whyNotFound) };
    return c.html(framed(view, name, shown ?? missing, outcome), shown ? 200 : 404);
  });

  app.post("/:page{[a-z]+}", async (c) => {
    const view = await viewOf(c);
    if (!view) return turnAway(c);
    const name = c.req.param("page");
    const posted = Posted.parse(await c.req.parseBody());
    const deed = seals.open(view.visit, posted.deed);
    if (!deed) return c.html(framed(view, name, { title: view.say.stale, body: empty(view.say.whyStale) }), 403);
    if ("signOut" in deed) await signOut(db, view.person.id);
    else told.set(view.visit, await carryOut(view, deed, posted.text));
    return c.redirect(href(name, c.req.query()), 303);
  });
  return app;
}
