import { once } from "node:events";
import { createServer } from "node:http";
import { onTestFinished } from "vitest";

export const send =
  (type, body, headers = {}) =>
  (response) =>
    response.writeHead(200, { ...(type && { "content-type": type }), ...headers }).end(body);
export const json = (value) => send("application/json", JSON.stringify(value));
export const status = (code, body?) => (response) => response.writeHead(code).end(body);
export const redirect = (location) => (response) => response.writeHead(302, { location }).end();

/** A web site on loopback. `routes` maps a path to what answers it. */
export async function fakeSite(routes = {}) {
  const requests = [];
  const server = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url, "http://site");
    requests.push({ path: pathname, query: Object.fromEntries(searchParams), headers: request.headers });
    (routes[pathname] ?? status(404))(response, request);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => {
    server.close();
    server.closeAllConnections();
  };
  onTestFinished(close);
  const { port } = server.address();
  return { port, host: `127.0.0.1:${port}`, url: `http://127.0.0.1:${port}`, requests, close };
}
