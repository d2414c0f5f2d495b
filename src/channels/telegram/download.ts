import type { Api } from "grammy";
import { readUpTo } from "../../core/bytes.ts";
import { type Channel, Refusal } from "../../core/channel.ts";
import { MINUTE } from "../../core/clock.ts";
import { messageOf } from "../../core/errors.ts";
import { type Account, forGrammy, withoutToken } from "./client.ts";
import { refuse } from "./refusal.ts";

export const downloader =
  (api: Api, { token, apiRoot }: Account): Channel["download"] =>
  async ({ ref }, maxBytes, signal) => {
    const { file_path, file_size = 0 } = await api.getFile(ref, forGrammy(signal)).catch(refuse);
    if (file_size > maxBytes) throw tooLarge(maxBytes);
    const deadline = AbortSignal.timeout(2 * MINUTE);
    try {
      const url = `${apiRoot}/file/bot${token}/${file_path}`;
      return await read(await fetch(url, { signal: AbortSignal.any([signal, deadline]) }), maxBytes);
    } catch (error) {
      if (error instanceof Refusal) throw error;
      const reason = deadline.aborted ? "it took too long" : withoutToken(messageOf(error), token);
      throw new Error(`Could not download a file from Telegram: ${reason}`);
    }
  };

/** The size that Telegram reports is optional, so the bytes are counted as well. */
async function read({ ok, status, body }: Response, maxBytes: number): Promise<Uint8Array> {
  if (!ok || !body) {
    await body?.cancel();
    throw new Error(`status ${status}`);
  }
  return readUpTo(maxBytes, body, tooLarge(maxBytes));
}

const tooLarge = (maxBytes: number): Refusal =>
  new Refusal({ because: "final" }, `The file is larger than ${maxBytes} bytes.`);
