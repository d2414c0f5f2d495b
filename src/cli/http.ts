import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import type { Host } from "../core/channel.ts";
import { messageOf, SetupError } from "../core/errors.ts";

interface Listener {
  route: Host["route"];
  /** Resolves to the address at which this machine reaches it. */
  open(): Promise<string>;
  close(): void;
}

/** The one HTTP listener. What no channel has a route for goes to the site, which is loaded for its first request. */
export function httpListener(
  { host, port }: { host: string; port: number },
  loadSite: () => Promise<RequestListener>,
): Listener {
  const routes = new Map<string, RequestListener>();
  let site: Promise<RequestListener> | undefined;
  const server = createServer(async (request, response) => {
    const asked = `${request.method} ${request.url?.split("?")[0]}`;
    const handler = routes.get(asked) ?? routes.get(asked.slice(0, asked.indexOf("/", asked.indexOf("/") + 1) + 1));
    if (handler) return handler(request, response);
    site ??= loadSite();
    await site.then(
      (serve) => serve(request, response),
      () => response.writeHead(500).end(),
    );
  });
  let listening: Promise<unknown> | undefined;

  async function open(): Promise<string> {
    listening ??= once(server.listen(port, host), "listening").catch((error) => {
      throw new SetupError(
        `Cannot listen on ${host}:${port} (${messageOf(error)}). Set SAMOVAR_HOST or SAMOVAR_PORT to one that is free.`,
      );
    });
    await listening;
    const { address, port: given } = server.address() as AddressInfo;
    const reached = ["0.0.0.0", "::"].includes(address) ? "127.0.0.1" : address;
    return `http://${reached.includes(":") ? `[${reached}]` : reached}:${given}`;
  }

  return {
    open,
    async route(path, handler, method = "POST") {
      routes.set(`${method} ${path}`, handler);
      await open();
    },
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
