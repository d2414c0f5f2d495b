import { parseHTML } from "linkedom";

/** The link that `/dashboard` gives a person, if it gives one. */
export async function linkFor(team, person) {
  await team.say(person, person, "/dashboard");
  const sent = team.query("select content from replies where chat = ? order by id desc limit 1", person.id)[0];
  return /http:[^>]+sign-in[^>]+/.exec(sent?.content)?.[0];
}

export const post = (url, fields, headers = {}) =>
  fetch(url, { method: "POST", body: new URLSearchParams(fields), headers, redirect: "manual" });

export const useLink = (link, headers = {}) => post(link, { key: new URL(link).searchParams.get("key") }, headers);

/** A person's visit, as a browser without styles would make it. */
export async function visit(team, person, given = undefined) {
  const link = given ?? (await linkFor(team, person));
  const cookie = (await useLink(link)).headers.get("set-cookie").split(";")[0];

  async function open(path) {
    const url = new URL(path, link).href;
    const response = await fetch(url, { headers: { cookie } });
    const source = await response.text();
    const { document } = parseHTML(source.replaceAll("<", " <"));
    const labelled = (tag, label) =>
      [...document.querySelectorAll(tag)].find(({ textContent }) => textContent.includes(label));
    const deedOf = (label) => labelled("form button", label).parentElement.querySelector("[name=deed]").value;
    return {
      ...{ url, source, document, deedOf, status: response.status, headers: response.headers },
      text: document.querySelector("main").textContent.replaceAll(/\s+/g, " "),
      buttons: [...document.querySelectorAll("main form[method] button")].map(({ textContent }) => textContent.trim()),
      follow: (label) => open(labelled("main a", label).getAttribute("href")),
      async press(label, text = "") {
        const sent = await post(url, { deed: deedOf(label), text }, { cookie });
        await team.settle();
        return open(sent.headers.get("location"));
      },
    };
  }

  /** Every page that links lead to from the menu and from `more`, up to a number. */
  async function crawl(most, more = []) {
    const [pages, paths] = [[], new Set(["overview", ...more])];
    for (const path of paths) {
      if (pages.push(await open(path)) === most) break;
      for (const anchor of pages.at(-1).document.querySelectorAll("a:not([rel])"))
        paths.add(anchor.getAttribute("href"));
    }
    return pages;
  }
  return { cookie, open, crawl };
}
