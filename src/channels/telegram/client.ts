import { Api, HttpError, type Transformer } from "grammy";
import { messageOf } from "../../core/errors.ts";

export interface Account {
  token: string;
  /** Without a trailing slash. */
  apiRoot: string;
}

/** A client that makes one attempt per call, and whose errors never hold the token. */
export function newClient({ token, apiRoot }: Account, timeoutSeconds: number): Api {
  const api = new Api(token, { apiRoot, timeoutSeconds });
  api.config.use(hidingToken(token));
  return api;
}

/** Every URL holds the token, and both network errors and proxies' answers quote the URL. */
const hidingToken =
  (token: string): Transformer =>
  async (call, method, payload, signal) => {
    try {
      const answer = await call(method, payload, signal);
      return answer.ok ? answer : { ...answer, description: withoutToken(String(answer.description), token) };
    } catch (error) {
      const reason = messageOf(error instanceof HttpError ? error.error : error);
      throw new Error(`Telegram did not answer ${method}: ${withoutToken(reason, token)}`);
    }
  };

/** The second pattern catches a mistyped token that was percent-encoded on its way into the URL. */
export const withoutToken = (text: string, token: string): string =>
  text.replaceAll(token, "<token>").replaceAll(/(?<!\/)\/bot[^/\s]+\//g, "/bot<token>/");

type GrammySignal = Parameters<Api["getMe"]>[0];

/** grammY takes Node's own signals, but declares a polyfill's type for them. */
export const forGrammy = (signal: AbortSignal | undefined): GrammySignal => signal as GrammySignal;
