import type { Model } from "../../model/port.ts";
import type { Tool } from "../tool.ts";
import type { Lookup } from "./address.ts";
import { readPage } from "./read-page.ts";
import { webSearch } from "./search.ts";
import type { WebSettings } from "./settings.ts";

export { fetchPage } from "./page.ts";

/** `read_page`, and `web_search` where a search service is set up. */
export function webTools(settings: WebSettings, { model, lookup }: { model: Model; lookup?: Lookup }): Tool[] {
  const { search, timeoutMs } = settings;
  return [readPage(settings, model, lookup), ...(search ? [webSearch(search, timeoutMs)] : [])];
}
