import type { IncomingMessage, ServerResponse } from "node:http";
import { buffer } from "node:stream/consumers";
import { type Args, SlackError } from "./methods.ts";
import { type Json, SECRETS, type Workspace } from "./workspace.ts";

interface Fault {
  method: string;
  channel?: string;
  retryAfter?: number;
  times: number;
}

const SCOPES = `app_mentions:read channels:history channels:read chat:write commands files:read files:write
  groups:history groups:read im:history im:read im:write mpim:history mpim:read reactions:read users:read`.split(/\s+/);

/** Slack's HTTP side: tokens, files, and the failures that a test has ordered. */
export function webApi(slack: Workspace, origin: string, methods: Record<string, (args: Args) => Json>) {
  const calls: { method: string; args: Args }[] = [];
  const downloads: string[] = [];
  const faults: Fault[] = [];
  const scopes = new Set(SCOPES);
  const stalls = new Map<string, Promise<void>>();

  function answer(method: string, token: string | undefined, args: Args): Json {
    if (!token) return { ok: false, error: "not_authed" };
    if (token !== SECRETS.bot && token !== SECRETS.app) return { ok: false, error: "invalid_auth" };
    if (method === "apps.connections.open" && token === SECRETS.app) {
      return { ok: true, url: `${origin.replace("http", "ws")}/link?ticket=fake-ticket` };
    }
    if (method === "auth.test" && token === SECRETS.app) return { ok: true, app_name: "Samovar", app_id: "A0APP" };
    if (method === "apps.connections.open" || token === SECRETS.app) {
      return { ok: false, error: "not_allowed_token_type" };
    }
    try {
      return methods[method] ? { ok: true, ...methods[method](args) } : { ok: false, error: "unknown_method" };
    } catch (error) {
      if (error instanceof SlackError) return { ok: false, error: error.message };
      throw error;
    }
  }

  async function call(method: string, token: string | undefined, args: Args, response: ServerResponse) {
    calls.push({ method, args });
    await stalls.get(method);
    const fault = faults.find(
      (each) => each.times > 0 && each.method === method && (!each.channel || each.channel === args.channel),
    );
    if (fault) {
      fault.times--;
      if (fault.retryAfter === undefined) return response.writeHead(500).end();
      return response.writeHead(429, { "retry-after": fault.retryAfter }).end('{"ok":false,"error":"ratelimited"}');
    }
    const body = JSON.stringify(answer(method, token, args));
    if (token === SECRETS.bot) response.setHeader("x-oauth-scopes", [...scopes].join(","));
    return response.writeHead(200, { "content-type": "application/json" }).end(body);
  }

  async function serve(request: IncomingMessage, response: ServerResponse) {
    const [, area, name] = new URL(request.url, origin).pathname.split("/");
    const token = request.headers.authorization?.replace("Bearer ", "");
    const body = await buffer(request).catch(() => undefined);
    const file = slack.files.get(name);
    if (!body) return response.destroy();
    if (area === "api") return call(name, token, Object.fromEntries(new URLSearchParams(String(body))), response);
    if (area === "upload" && file) {
      const form = await new Response(body, {
        headers: { "content-type": request.headers["content-type"] },
      }).formData();
      file.data = Buffer.from(await form.get("body").arrayBuffer());
      return response.end("OK");
    }
    if (area === "files" && file) {
      if (token !== SECRETS.bot) return response.writeHead(302, { location: "/signin" }).end();
      downloads.push(file.name);
      return response.writeHead(200, { "content-type": file.mime }).end(file.data);
    }
    if (area === "signin") return response.writeHead(200, { "content-type": "text/html" }).end("<html>Sign in</html>");
    return response.writeHead(404).end();
  }

  function stall(method: string) {
    let release: () => void;
    stalls.set(method, new Promise((resolve) => (release = resolve)));
    return release;
  }

  return { serve, stall, calls, downloads, faults, scopes };
}
