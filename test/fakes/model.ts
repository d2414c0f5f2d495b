import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";

export interface ModelRequest {
  body: ReturnType<typeof JSON.parse>;
  headers: IncomingHttpHeaders;
  bytes: number;
  /** `performance.now()` on arrival. */
  at: number;
  /** The text of every message. */
  prompt: string;
  /** The text of the last message. */
  last: string;
  /** The name of the `json_schema` that was asked for. */
  schema?: string;
  tools: string[];
  /** The response was sent to its end. */
  finished: boolean;
  /** The client hung up first. */
  aborted: boolean;
}

interface Refusal {
  status: number;
  /** Seconds, or an HTTP date. */
  retryAfter?: number | string;
  message?: string;
}

interface Script extends Partial<Refusal> {
  text?: string;
  json?: unknown;
  toolCalls?: { name: string; arguments: object }[];
  /** A promise pauses the stream until it settles. An object is sent as the delta itself. */
  chunks?: (string | Promise<unknown> | Record<string, unknown>)[];
  reasoning?: string;
  /** Ends the stream with no finish reason: cleanly, or by dropping the connection. */
  cut?: boolean | "reset";
  finish?: string;
  usage?: false | Record<string, unknown>;
}

type Embedder = (text: string) => number[] | Refusal | Promise<number[] | Refusal>;
type Match = string | RegExp | ((request: ModelRequest) => unknown);
type Answer = string | Script | ((request: ModelRequest) => string | Script | Promise<string | Script>);

/**
 * An OpenAI-compatible server that refuses what real ones refuse. With an empty `key` it lets anyone in, and
 * with no `listed` models it has no list.
 */
export async function fakeModel({ key = "sk-fake-5f2c9a71d04e8b63", listed = [] as string[] } = {}) {
  const requests: ModelRequest[] = [];
  const transcriptions: { model: string; name: string; mime: string; bytes: Uint8Array }[] = [];
  const rules: { match: Match; answer: Answer; times: number }[] = [];
  const embeddings: { model: string; input: string[] }[] = [];
  let embedder: Embedder = (text) => wordVector(text);
  let transcript: string | Refusal = "A voice note.";

  function wrongKey({ authorization = "" }: IncomingHttpHeaders): Refusal | undefined {
    if (!key || authorization === `Bearer ${key}`) return;
    return { status: 401, message: `Incorrect API key provided: ${authorization.replace("Bearer ", "")}.` };
  }

  async function scriptFor(request: ModelRequest): Promise<Script> {
    const rule = rules.findLast(({ match, times }) => times > 0 && matches(match, request));
    if (!rule) {
      const schema = request.body.response_format?.json_schema?.schema;
      return schema ? { json: instanceOf(schema, schema) } : { text: "OK." };
    }
    rule.times--;
    const answer = typeof rule.answer === "function" ? await rule.answer(request) : rule.answer;
    return typeof answer === "string" ? { text: answer } : answer;
  }

  async function chat(raw: Buffer, headers: IncomingHttpHeaders, response: ServerResponse) {
    const request = describe(raw, headers);
    requests.push(request);
    response.on("close", () => {
      request.aborted = !request.finished;
    });
    const script: Script = wrongKey(headers) ?? invalid(request.body) ?? (await scriptFor(request));
    if (script.status) refuse(response, { ...script, status: script.status });
    else await (request.body.stream ? stream : answerAtOnce)(request, script, response);
    request.finished = !request.aborted;
  }

  async function transcribe(raw: Buffer, headers: IncomingHttpHeaders, response: ServerResponse) {
    const form = await new Response(raw, { headers: { "content-type": headers["content-type"] } }).formData();
    const [file, model] = [form.get("file"), form.get("model")];
    if (!(file instanceof File) || !model) return refuse(response, { status: 400, message: "Missing file or model." });
    const bytes = new Uint8Array(await file.arrayBuffer());
    transcriptions.push({ model: String(model), name: file.name, mime: file.type, bytes });
    const answer = wrongKey(headers) ?? transcript;
    return typeof answer === "string" ? sendJson(response, 200, { text: answer }) : refuse(response, answer);
  }

  async function embed(raw: Buffer, headers: IncomingHttpHeaders, response: ServerResponse) {
    const { model, input } = JSON.parse(raw.toString());
    embeddings.push({ model, input });
    const empty = !model || !input?.length || input.includes("");
    const refusal = wrongKey(headers) ?? (empty ? { status: 400, message: "Missing model or input." } : undefined);
    const answers = refusal ? [refusal] : await Promise.all(input.map((text) => embedder(text)));
    const refused = answers.find((answer) => "status" in answer);
    if (refused) return refuse(response, refused);
    // Only the index says which vector is whose.
    const data = answers.map((embedding, index) => ({ object: "embedding", index, embedding })).reverse();
    const tokens = Math.ceil(Buffer.byteLength(input.join("")) / 4);
    sendJson(response, 200, { object: "list", model, data, usage: { prompt_tokens: tokens, total_tokens: tokens } });
  }

  async function list(_: Buffer, headers: IncomingHttpHeaders, response: ServerResponse) {
    const refusal = wrongKey(headers);
    if (refusal) return refuse(response, refusal);
    sendJson(response, 200, { object: "list", data: listed.map((id) => ({ id, object: "model" })) });
  }

  async function serve(incoming: IncomingMessage, response: ServerResponse) {
    const handle = {
      "POST /v1/chat/completions": chat,
      "POST /v1/audio/transcriptions": transcribe,
      "POST /v1/embeddings": embed,
      "GET /v1/models": listed.length > 0 && list,
    }[`${incoming.method} ${incoming.url}`];
    if (!handle) return refuse(response, { status: 404, message: `Invalid URL (${incoming.url})` });
    await handle(await buffer(incoming), incoming.headers, response);
  }

  const server = createServer((incoming, response) =>
    serve(incoming, response).catch((error) =>
      response.headersSent ? response.destroy() : refuse(response, { status: 500, message: String(error) }),
    ),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    env: {
      OPENAI_API_KEY: key,
      OPENAI_BASE_URL: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
      SAMOVAR_MODEL: "fake-model",
    },
    requests,
    transcriptions,
    embeddings,
    get lastPrompt() {
      return requests.at(-1)?.prompt ?? "";
    },
    /** A string or RegExp is looked for in the last message. Later rules win. */
    on(match: Match, answer: Answer, { times = Number.POSITIVE_INFINITY } = {}) {
      rules.push({ match, answer, times });
    },
    transcribeAs(answer: string | Refusal) {
      transcript = answer;
    },
    embedWith(answer: Embedder) {
      embedder = answer;
    },
    close: () =>
      new Promise<void>((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

/** Texts are as alike as the words that they share. `synonyms` maps a word to another that means the same. */
export function wordVector(text: string, synonyms: Record<string, string> = {}, size = 256): number[] {
  const vector = new Array(size).fill(0);
  for (const word of text.toLowerCase().match(/\p{sc=Han}|[a-z\d]+/gu) ?? []) {
    const bits = createHash("shake256", { outputLength: size })
      .update(Object.hasOwn(synonyms, word) ? synonyms[word] : word)
      .digest();
    for (let at = 0; at < size; at++) vector[at] += bits[at] & 1 ? 1 : -1;
  }
  return vector;
}

function matches(match: Match, request: ModelRequest) {
  if (typeof match === "function") return match(request);
  return typeof match === "string" ? request.last.includes(match) : request.last.search(match) >= 0;
}

function describe(raw: Buffer, headers: IncomingHttpHeaders): ModelRequest {
  const at = performance.now();
  const body = JSON.parse(raw.toString());
  const texts = (body.messages ?? []).map(({ content }) =>
    Array.isArray(content) ? content.flatMap((part) => part.text ?? []).join("\n") : (content ?? ""),
  );
  return {
    body,
    headers,
    bytes: raw.length,
    at,
    prompt: texts.join("\n"),
    last: texts.at(-1) ?? "",
    schema: body.response_format?.json_schema?.name,
    tools: (body.tools ?? []).map((tool) => tool.function?.name),
    finished: false,
    aborted: false,
  };
}

// What it refuses

const NAME = /^[\w-]{1,64}$/;
const STRICT_KEYWORDS = new Set(
  `type properties required additionalProperties items anyOf enum const description title $ref $defs $schema pattern
  format minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minItems maxItems`.split(/\s+/),
);

function invalid(body): Refusal | undefined {
  const [message] = problemsOf(body);
  return message ? { status: 400, message } : undefined;
}

function* problemsOf({ model, messages, tools, response_format: format, stream, stream_options }) {
  if (!model) yield "You must provide a model parameter.";
  if (!messages?.length) yield "'messages' must not be empty.";
  if (stream_options && !stream) yield "'stream_options' is only allowed when 'stream' is enabled.";
  if (tools?.length === 0) yield "Invalid 'tools': empty array.";
  if (tools?.some((tool) => !NAME.test(tool.function?.name ?? ""))) yield "Invalid 'tools': bad function name.";

  let unanswered = new Set();
  for (const message of [...messages, { role: "end", content: "" }]) {
    if (message.content == null && !message.tool_calls) yield "Invalid value for 'content': expected a string.";
    if (message.tool_calls?.length === 0) yield "Invalid 'tool_calls': empty array.";
    if (message.role === "tool") {
      if (!unanswered.delete(message.tool_call_id)) yield "A 'tool' message must answer a preceding 'tool_calls'.";
      continue;
    }
    if (unanswered.size > 0) yield `These tool calls have no response messages: ${[...unanswered]}.`;
    unanswered = new Set(message.tool_calls?.map((call) => call.id));
  }

  if (format?.type === "json_object" && !/json/i.test(JSON.stringify(messages))) {
    yield "'messages' must contain the word 'json' to use 'response_format' of type 'json_object'.";
  }
  if (format?.type === "json_schema") {
    const { name = "", schema, strict } = format.json_schema;
    if (!NAME.test(name)) yield "Invalid 'response_format.json_schema.name'.";
    if (schema?.type !== "object") yield "Invalid schema: the root must be of type 'object'.";
    if (strict) yield* strictProblemsOf(schema);
  }
}

function* strictProblemsOf(schema) {
  const { type, anyOf = [], items, properties = {}, required = [], $defs = {}, $ref } = schema;
  for (const word of Object.keys(schema)) {
    if (!STRICT_KEYWORDS.has(word)) yield `Invalid schema: '${word}' is not permitted.`;
  }
  if (!type && !$ref && anyOf.length === 0) yield "Invalid schema: it must have a 'type' key.";
  if ($ref && Object.keys(schema).length > 1) yield "Invalid schema: $ref cannot have other keywords.";
  if (type === "object" && schema.additionalProperties !== false) {
    yield "Invalid schema: 'additionalProperties' is required to be false.";
  }
  for (const name of Object.keys(properties)) {
    if (!required.includes(name)) yield `Invalid schema: 'required' must include every key. Missing '${name}'.`;
  }
  for (const part of [...anyOf, ...Object.values(properties), ...Object.values($defs), ...(items ? [items] : [])]) {
    yield* strictProblemsOf(part);
  }
}

// What it answers

function instanceOf(schema, root) {
  if (schema.$ref) return instanceOf(root.$defs?.[schema.$ref.split("/").at(-1)] ?? root, root);
  if ("const" in schema) return schema.const;
  if (schema.enum) return schema.enum[0];
  const choices = schema.anyOf ?? schema.oneOf;
  if (choices) return choices.some(({ type }) => type === "null") ? null : instanceOf(choices[0], root);
  switch (schema.type) {
    case "object":
      return Object.fromEntries((schema.required ?? []).map((key) => [key, instanceOf(schema.properties[key], root)]));
    case "array":
      return Array.from({ length: schema.minItems ?? 0 }, () => instanceOf(schema.items, root));
    case "string":
      return "OK.".padEnd(schema.minLength ?? 0, ".");
    case "integer":
    case "number":
      return schema.minimum ?? (schema.exclusiveMinimum ?? -1) + 1;
    case "boolean":
      return false;
    default:
      return null;
  }
}

const chunksOf = ({ chunks, json, text }: Script) =>
  chunks ?? [json === undefined ? (text ?? "") : JSON.stringify(json)];

let callsMade = 0;
const callsOf = (script: Script) =>
  (script.toolCalls ?? []).map((call) => ({
    id: `call_${++callsMade}`,
    type: "function",
    function: { name: call.name, arguments: JSON.stringify(call.arguments) },
  }));

const finishOf = (script: Script) => script.finish ?? (script.toolCalls?.length ? "tool_calls" : "stop");

function usageOf({ body, bytes }: ModelRequest, script: Script) {
  if (script.usage === false) return undefined;
  const text = chunksOf(script).filter((chunk) => typeof chunk === "string");
  const written = [script.reasoning, ...text, JSON.stringify(script.toolCalls)].join("");
  const cap = body.max_completion_tokens ?? body.max_tokens ?? Number.POSITIVE_INFINITY;
  const usage = {
    prompt_tokens: Math.ceil(bytes / 4),
    completion_tokens: Math.min(cap, Math.ceil(Buffer.byteLength(written) / 4)),
    ...script.usage,
  };
  return { total_tokens: usage.prompt_tokens + usage.completion_tokens, ...usage };
}

async function stream(request: ModelRequest, script: Script, response: ServerResponse) {
  const head = { id: "chatcmpl-fake", object: "chat.completion.chunk", created: 0, model: request.body.model };
  const send = (fields) => response.write(`data: ${JSON.stringify({ ...head, ...fields })}\n\n`);
  const say = (delta, finish_reason = null) => send({ choices: [{ index: 0, delta, finish_reason }] });

  response.writeHead(200, { "content-type": "text/event-stream" });
  say({ role: "assistant", content: "" });
  if (script.reasoning) say({ reasoning_content: script.reasoning });
  for (const chunk of chunksOf(script)) {
    if (chunk instanceof Promise) await chunk.catch(() => {});
    else say(typeof chunk === "string" ? { content: chunk } : chunk);
  }
  for (const [index, { function: called, ...call }] of callsOf(script).entries()) {
    say({ tool_calls: [{ index, ...call, function: { name: called.name, arguments: "" } }] });
    for (const piece of called.arguments.match(/.{1,8}/gsu)) {
      say({ tool_calls: [{ index, function: { arguments: piece } }] });
    }
  }
  if (script.cut === "reset") return void response.write("\n", () => response.destroy());
  if (script.cut) return void response.end();
  say({}, finishOf(script));
  const usage = usageOf(request, script);
  if (usage && request.body.stream_options?.include_usage) send({ choices: [], usage });
  response.end("data: [DONE]\n\n");
}

async function answerAtOnce(request: ModelRequest, script: Script, response: ServerResponse) {
  await Promise.allSettled(chunksOf(script));
  if (script.cut) return void response.destroy();
  const text = chunksOf(script).filter((chunk) => typeof chunk === "string");
  const message = {
    role: "assistant",
    content: text.join(""),
    reasoning_content: script.reasoning,
    tool_calls: script.toolCalls && callsOf(script),
  };
  sendJson(response, 200, {
    id: "chatcmpl-fake",
    object: "chat.completion",
    created: 0,
    model: request.body.model,
    choices: [{ index: 0, message, finish_reason: finishOf(script) }],
    usage: usageOf(request, script),
  });
}

function refuse(response: ServerResponse, { status, retryAfter, message = "The request failed." }: Refusal) {
  if (retryAfter !== undefined) response.setHeader("retry-after", retryAfter);
  sendJson(response, status, { error: { message, type: status < 500 ? "invalid_request_error" : "server_error" } });
}

function sendJson(response: ServerResponse, status: number, body: unknown) {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
}
