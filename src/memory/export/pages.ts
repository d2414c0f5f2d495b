import filenamify from "filenamify";
import { clip, fold } from "../../core/text.ts";

export type Shelf = "Chats" | "People" | "Notes" | "Facts" | "Sessions" | "Cases";

/** A page's place in the vault, without `.md`. */
export interface Page {
  path: string;
  title: string;
}

/** Sixty Chinese characters stay within the 255 bytes that file systems allow. */
const LONGEST_NAME = 60;

/** Without what would end a wikilink, or act as markup inside one. */
const linkable = (text: string): string => text.replaceAll(/[#^[\]|\\<>`*$%\s]+/g, " ").trim();

export const linkTo = ({ path, title }: Page, label = title, block = ""): string =>
  `[[${path}${block && `#^${block}`}|${linkable(label) || "untitled"}]]`;

/** Gives each thing a page of its own, under a name that is safe on Linux, macOS and Windows. */
export class Pages {
  readonly #shelves = new Map<Shelf, Map<string, Page>>();
  readonly #uses = new Map<string, number>();

  /** The first title given for a key stays. */
  of(shelf: Shelf, key: string, title: string): Page {
    const pages = this.on(shelf);
    const page = pages.get(key) ?? { path: this.#free(shelf, title), title };
    pages.set(key, page);
    return page;
  }

  on(shelf: Shelf): Map<string, Page> {
    const pages = this.#shelves.get(shelf) ?? new Map<string, Page>();
    this.#shelves.set(shelf, pages);
    return pages;
  }

  #free(shelf: Shelf, title: string): string {
    const words = clip(linkable(title.normalize().replaceAll(/[/:?"]/g, " ")), LONGEST_NAME);
    // A leading dot hides a file from Obsidian, and Windows drops a trailing one.
    const name = filenamify(words.replaceAll(/^[. ]+|[. ]+$/g, "") || "untitled", { replacement: "-" });
    for (let path = `${shelf}/${name}`; ; ) {
      // Names that differ only in case are one file on macOS and Windows.
      const uses = (this.#uses.get(fold(path)) ?? 0) + 1;
      this.#uses.set(fold(path), uses);
      if (uses === 1) return path;
      path = `${path} ${uses}`;
    }
  }
}
