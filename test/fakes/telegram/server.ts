import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { ApiError, Violation } from "./errors.ts";
import type { World } from "./world.ts";

export const TOKEN = "7000001:AAFakeTokenThatMustNeverBeLogged_00";

type Payload = Record<string, unknown>;

/** An error that answers the next few calls of some methods, for one chat or for any. */
interface Fault {
  methods: string[];
  chat?: number;
  times: number;
  error: ApiError;
}

/** The Bot API's HTTP side, on a free loopback port. */
export async function serve(world: World, methods: object) {
  const calls: { method: string; payload: Payload; time: number }[] = [];
  const faults: Fault[] = [];
  const violations: string[] = [];
  const downloads: string[] = [];
  let isDown = false;

  async function call(method: string, request: IncomingMessage, response: ServerResponse) {
    const gone = new AbortController();
    response.on("close", () => response.writableEnded || gone.abort());
    const payload = await payloadOf(request);
    calls.push({ method, payload, time: performance.now() });
    const fault = faults.find(
      ({ methods, chat, times }) =>
        times > 0 && methods.includes(method) && (!chat || chat === Number(payload.chat_id)),
    );
    if (fault) {
      fault.times--;
      throw fault.error;
    }
    if (!Object.hasOwn(methods, method)) throw new Violation("the fake has no such method");
    return methods[method](payload, gone.signal);
  }

  const server = createServer({ keepAliveTimeout: 600_000 }, async (request, response) => {
    if (isDown) return request.socket.destroy();
    const [, isFile, token, name] = request.url?.match(/^(\/file)?\/bot([^/]*)\/(?:documents\/)?([\w-]+)$/) ?? [];
    const answer = (status: number, body: object) =>
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
    try {
      if (!/^\d+:/.test(token)) throw new ApiError(404, "Not Found");
      if (token !== TOKEN) throw new ApiError(401, "Unauthorized");
      if (!isFile) return answer(200, { ok: true, result: await call(name, request, response) });
      const file = world.files.get(name);
      if (!file) throw new ApiError(404, "Not Found");
      downloads.push(file.name);
      response.end(file.data);
    } catch (error) {
      const unexpected = !(error instanceof ApiError) && !request.errored;
      if (error instanceof Violation || unexpected) violations.push(`${name}: ${error.message}`);
      const code = error instanceof ApiError ? error.code : 400;
      answer(code, { ok: false, error_code: code, description: error.message, parameters: error.parameters });
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    calls,
    faults,
    violations,
    downloads,
    down(on: boolean) {
      isDown = on;
      if (on) server.closeAllConnections();
    },
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}

async function payloadOf(request: IncomingMessage): Promise<Payload> {
  const chunks: Buffer[] = [];
  for await (const chunk of request) chunks.push(chunk);
  const body = Buffer.concat(chunks).toString();
  const boundary = request.headers["content-type"]?.match(/boundary=(.+)/)?.[1];
  return boundary ? formOf(body, boundary) : JSON.parse(body || "{}");
}

/** Node's own form parser refuses the unquoted file names that grammY writes and Telegram takes. */
function formOf(body: string, boundary: string): Payload {
  const parts = body
    .split(`--${boundary}`)
    .slice(1, -1)
    .map((part) => {
      const gap = part.indexOf("\r\n\r\n");
      const head = part.slice(0, gap);
      const [field, name] = [/;\s*name="([^"]*)"/, /filename="?([^";\r]*)/].map((form) => head.match(form)?.[1]);
      return { field, name, value: part.slice(gap + 4, -2) };
    });
  const fields = parts.filter((part) => part.name === undefined);
  return Object.fromEntries(
    fields.map(({ field, value }) => {
      const file = parts.find((part) => value === `attach://${part.field}`);
      if (file) return [field, { name: file.name, data: Buffer.from(file.value) }];
      return [field, /^(\{.*\}|-?\d+)$/.test(value) ? JSON.parse(value) : value];
    }),
  );
}
