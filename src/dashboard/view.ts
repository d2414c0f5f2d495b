import type { Gateway } from "../gateway/gateway.ts";
import type { Audience } from "../people/audience.ts";
import type { Scene } from "../people/voices.ts";
import type { Db } from "../store/db.ts";
import type { Deed } from "./deeds.ts";
import type { Html } from "./html.ts";
import type { PageWords } from "./words.ts";
/** One person's look at one page. They see what their private chat may hear. */
export interface View extends Scene {
  gateway: Gateway;
  tx: Db;
  audience: Audience;
  now: number;
  say: PageWords;
  query: Record<string, string | undefined>;
  /** Makes a deed fit to pass through the browser: only this visit can send it back, and only as it is. */
  seal(deed: Deed): string;
}

export interface Shown {
  title: string;
  body: Html;
}

/** Undefined is for what is not there and for what the viewer may not hear, which must look the same. */
export type Page = (view: View) => Promise<Shown | undefined>;
