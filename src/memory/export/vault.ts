import type { ChatId } from "../../core/ids.ts";
import { dayOf, stamp } from "../../core/time.ts";
import type { ChatRow } from "../../people/directory.ts";
import { slugOf } from "../edges.ts";
import type { Folder } from "./folder.ts";
import { literal } from "./markdown.ts";
import { linkTo, type Page, Pages } from "./pages.ts";

const WIKILINK = /\[\[([^[\]|\n]{1,60})(?:\|([^[\]\n]{1,60}))?]]/;

/** The pages of one export and the links between them. Linking to a chat, person or topic is what gives it a page. */
export class Vault {
  readonly pages = new Pages();

  constructor(
    readonly folder: Folder,
    readonly chats: ReadonlyMap<ChatId, ChatRow>,
    readonly timeZone: string,
  ) {}

  stamp = (time: number): string => stamp(time, this.timeZone);

  day = (time: number): string => dayOf(time, this.timeZone);

  chat(id: ChatId): Page {
    const { title = id, type = "group" } = this.chats.get(id) ?? {};
    return this.pages.of("Chats", id, type === "private" ? `${title} (private)` : title);
  }

  /** Null is the bot, which has no page. */
  person = (id: string | null, name: string): string =>
    id ? linkTo(this.pages.of("People", id, name), name) : "Samovar";

  topic = (name: string): Page => this.pages.of("Notes", slugOf(name), name.trim());

  /** Words in which only `[[topic]]` and `[[topic|label]]` mean more than they say. */
  linked(text: string): string {
    // Links stand aside as one character while the rest is escaped, so that lines and spaces stay as they were.
    const links: string[] = [];
    const marked = text
      .replaceAll("\ufffc", "")
      .replaceAll(new RegExp(WIKILINK, "g"), (_, topic: string, label?: string) => {
        links.push(linkTo(this.topic(topic), label ?? topic));
        return "\ufffc";
      });
    return literal(marked).replaceAll(/!?\ufffc/g, (mark) => (mark.startsWith("!") ? "\\!" : "") + links.shift());
  }

  put = ({ path }: Page, text: string): void => this.folder.put(`${path}.md`, text);
}
