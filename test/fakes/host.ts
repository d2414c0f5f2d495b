import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

/** What a listening channel is lent, with a listener on 127.0.0.1. Like intake, it drops repeats by key. */
export async function recordingHost() {
  const routes = new Map();
  const cursors = new Map<string, string>();
  const server = createServer((request, response) =>
    routes.has(request.url) ? routes.get(request.url)(request, response) : response.writeHead(404).end(),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  const host = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    /** What each call stored, repeats included. */
    batches: [],
    get deliveries() {
      return host.batches.flat();
    },
    events: [],
    known: [] as string[],
    /** Runs before events are stored, and may delay or refuse them. */
    gate: async () => {},
    async accept(events) {
      await host.gate();
      const batch = JSON.parse(JSON.stringify(events));
      host.batches.push(batch);
      for (const event of batch) if (!host.events.some(({ key }) => key === event.key)) host.events.push(event);
    },
    route: async (path, handler) => void routes.set(path, handler),
    cursors: { get: async (name) => cursors.get(name), set: async (name, value) => void cursors.set(name, value) },
    chats: async () => host.known.map((id) => ({ id, since: 0 })),
    menus: [],
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
  return host;
}
