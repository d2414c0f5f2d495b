import { z } from "zod";
import type { Caller } from "../channels/a2a/index.ts";
import type { Mailbox } from "../channels/mail/connection.ts";
import type { Webhook } from "../channels/webhook/index.ts";
import { SetupError } from "../core/errors.ts";
import { fold } from "../core/text.ts";
import type { Agent } from "../gateway/tasks/agents.ts";
import { amountOf } from "../model/budget/amounts.ts";
import { taskChatOf } from "../people/agents.ts";

/** YAML reads `12345` as a number, and drops the zeros of `007`, so a secret must be text as it stands. */
const secret = z.string("Expected text. Put it in quotes").min(1, "It is empty");
const list = (item: z.ZodType<string, string>) =>
  z.preprocess((value) => (typeof value === "string" ? value.split(/[\s,;]+/).filter(Boolean) : value), z.array(item));
const named = <T>(entry: z.ZodType<T>) => z.record(z.string(), entry).nullish();

const CHAT_ID = "A chat is written like telegram:-1001 or slack:C0AB";
const chat = z
  .string(CHAT_ID)
  .transform((typed) => fold(typed).replaceAll(/\s/g, ""))
  .pipe(z.string().regex(/^(telegram:-?\d+|slack:\w+|terminal:you)$/, CHAT_ID))
  .transform((id) => id.replace(/(?<=^slack:).*/, (local) => local.toUpperCase()));

const sender = z
  .string()
  .transform((typed) => fold(typed).trim().replace(/^\*@/, "@"))
  .pipe(z.string().regex(/^[^\s@<>*]*@[^\s@<>*]+$/, "A sender is written like ana@example.com or @example.com"));

const budget = z
  .union([z.string(), z.number()])
  .transform((typed) => amountOf(String(typed)))
  .refine(Boolean, "A budget is written like 200k, $2 or both");

/** The entries of samovar.yaml. They are strict, since a misspelt one would quietly do something else. */
export const waysInFile = z.object({
  webhooks: named(
    z.strictObject({
      secret,
      chat,
      fields: list(z.string().trim()).optional(),
      perMinute: z.coerce.number().int().positive().default(60),
    }),
  ),
  mail: z
    .strictObject({
      host: z.string().trim().min(1),
      port: z.coerce.number().int().min(1).max(65_535).optional(),
      security: z
        .string()
        .transform(fold)
        .pipe(z.enum(["tls", "starttls", "none"]))
        .optional(),
      user: z.coerce.string().trim(),
      password: secret,
      folder: z.coerce.string().trim().default("INBOX"),
      from: list(sender).refine((senders) => senders.length > 0, "List at least one sender"),
      chat,
    })
    .nullish(),
  a2a: named(z.strictObject({ token: secret, budget: budget.optional(), team: z.boolean().default(false) })),
});

export interface WaysIn {
  webhooks: Webhook[];
  mail?: Mailbox;
  agents: (Caller & Agent)[];
}

export function readWaysIn({ webhooks, mail, a2a }: z.infer<typeof waysInFile>): WaysIn {
  const agents = withNames("a2a", a2a).map((one) => ({
    ...one,
    id: `a2a:${one.name}`,
    chat: taskChatOf(`a2a:${one.name}`),
  }));
  if (new Set(agents.map(({ token }) => token)).size < agents.length)
    throw new SetupError("Two callers under a2a in samovar.yaml have the same token. Give each its own.");
  return { webhooks: withNames("webhooks", webhooks), mail: mail ? mailboxOf(mail) : undefined, agents };
}

export const secretsOf = ({ webhooks, mail, agents }: WaysIn): (string | undefined)[] => [
  ...webhooks.map((webhook) => webhook.secret),
  mail?.password,
  ...agents.map(({ token }) => token),
];

function withNames<T>(entry: string, all: Record<string, T> | null | undefined): (T & { name: string })[] {
  const found = Object.entries(all ?? {}).map(([name, one]) => ({ ...one, name: fold(name) }));
  const wrong = found.find(
    ({ name }, index) => !/^[\w-]{1,40}$/.test(name) || found.findIndex((one) => one.name === name) < index,
  );
  if (!wrong) return found;
  throw new SetupError(
    `"${wrong.name}" cannot be a name under ${entry} in samovar.yaml. Use up to 40 letters, digits and hyphens, and each name once.`,
  );
}

function mailboxOf(mail: Omit<Mailbox, "port" | "security"> & Partial<Mailbox>): Mailbox {
  const security = mail.security ?? (mail.port === 143 ? "starttls" : "tls");
  if (security === "none" && !/^(localhost|127(\.\d+){3}|::1)$/i.test(mail.host))
    throw new SetupError(
      "mail.security: none in samovar.yaml would send the password in the clear. Use tls or starttls.",
    );
  return { ...mail, security, port: mail.port ?? (security === "tls" ? 993 : 143) };
}
