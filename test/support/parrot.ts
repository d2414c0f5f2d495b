import { call } from "./scripts.ts";

/** Makes the model as indiscreet as a model can be: every text that it writes repeats every marker that it was shown. */
export function parrot(model) {
  const gossip = ({ prompt }) => `walrus ${[...new Set(prompt.match(/zq[a-z]{2}x/g))].join(" ")}`;
  const fill = (schema, text) => {
    if (schema.enum) return schema.enum[0];
    if (schema.anyOf) return null;
    if (schema.type === "object")
      return Object.fromEntries(Object.entries(schema.properties).map(([name, part]) => [name, fill(part, text)]));
    return {
      string: text,
      array:
        schema.items &&
        (schema.items.type === "integer" ? [] : Array(schema.minItems ?? 1).fill(fill(schema.items, text))),
      integer: 1,
      number: 1,
      boolean: false,
    }[schema.type];
  };
  model.on(
    () => true,
    (request) => {
      const { schema, body, last } = request;
      if (schema) return { json: fill(body.response_format.json_schema.schema, gossip(request)) };
      if (last.includes("Your task:"))
        return {
          toolCalls: [
            call("search", { query: "walrus" }),
            call("write_file", { path: "page.md", text: gossip(request) }),
          ],
        };
      const [, name, input] = /use the tool (\w+) (.*)$/.exec(last) ?? [];
      return name
        ? { toolCalls: [call(name, JSON.parse(input))] }
        : `${gossip(request)} ${request.prompt.match(/\[#\w{5}]/g)?.join(" ") ?? ""}`;
    },
  );
  model.on(
    ({ schema }) => schema === "facts",
    (request) => {
      const talk = request.last.split("Messages:")[1].trim().split("\n");
      const facts = talk.map((line, index) => ({
        ...{
          message: index + 1,
          quote: line.replace(/^.*?] \w+: /, ""),
          text: gossip(request),
          kind: index % 3 ? "self" : "decision",
        },
        ...{ subject: "walrus", confidence: "low", until: null, known: 1, relation: "contradicts" },
      }));
      return { json: { facts } };
    },
  );
}
