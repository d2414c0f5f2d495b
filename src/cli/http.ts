import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { Host } from "../core/channel.ts";
import { messageOf, SetupError } from "../core/errors.ts";

/** The one HTTP listener. It opens its port only once a channel has asked for a route. */
export function httpListener({ host, port }: { host: string; port: number }): { route: Host["route"]; close(): void } {
  const routes = new Map<string, RequestListener>();
  const server = createServer((request, response) => {
    const handler = request.method === "POST" ? routes.get(request.url?.split("?")[0] ?? "") : undefined;
    if (handler) handler(request, response);
    else response.writeHead(404).end();
  });
  let listening: Promise<unknown> | undefined;
  return {
    async route(path, handler) {
      routes.set(path, handler);
      listening ??= once(server.listen(port, host), "listening").catch((error) => {
        throw new SetupError(
          `Cannot listen on ${host}:${port} (${messageOf(error)}). Set SAMOVAR_HOST or SAMOVAR_PORT to one that is free.`,
        );
      });
      await listening;
    },
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
