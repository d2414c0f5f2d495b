import { once } from "node:events";
import { createServer } from "node:http";
import { onTestFinished } from "vitest";
import { z } from "zod";

export const call = (name, args = {}) => ({ name, arguments: args });

/**
 * Scripts the tool loop for a question that holds `cue`: each step is text, a call, or a batch of calls. Which one
 * comes next follows from the request alone, as it would for a model, so a restart does not lose its place.
 */
export function script(model, cue, ...steps) {
  const asked = ({ body }) => body.messages.findLastIndex(({ role }) => role === "user");
  model.on(
    (request) => !request.schema && String(request.body.messages[asked(request)].content).includes(cue),
    (request) => {
      const step = steps[request.body.messages.length === asked(request) + 1 ? 0 : roundsIn(request)] ?? "Done.";
      return typeof step === "string" ? step : { toolCalls: [step].flat() };
    },
  );
}

const roundsIn = ({ body }) => body.messages.filter((message) => message.tool_calls).length;

/** The tool results that the model was last given. */
export const resultsIn = (model) =>
  model.requests
    .at(-1)
    .body.messages.filter(({ role }) => role === "tool")
    .map(({ content }) => content);

/** A tool of the test's own, which notes the arguments of each time it runs. */
export function probe(name, nature = {}, run = async (_input, _use) => ({ text: "Fine." }), timeoutMs = 5000) {
  const runs = [];
  return {
    name,
    runs,
    timeoutMs,
    description: name,
    input: z.object({ what: z.string().optional() }),
    nature: () => ({ risk: "read", reach: "outside", idempotent: true, reversible: false, ...nature }),
    run: (input, use) => runs.push(input) && run(input, use),
  };
}

/** A web site on loopback, and the settings that let the bot reach it. */
export async function site(pages) {
  const visits = [];
  const server = createServer((request, response) => {
    visits.push(request.url);
    const page = pages[request.url.split("?")[0]] ?? "Nothing.";
    const json = typeof page === "function";
    response.writeHead(200, { "content-type": json ? "application/json" : "text/plain" });
    response.end(json ? JSON.stringify(page()) : page);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}`;
  return { url, visits, yaml: `web:\n  allowHosts: [127.0.0.1]\n  search: {searxng: "${url}"}\n` };
}
