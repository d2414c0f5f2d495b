/** Shorter ones are placeholders, such as the dummy key of a local server, and would match ordinary words. */
const SHORTEST_SECRET = 8;

export const REDACTED = "[secret]";

/** Credentials whose form gives them away, whoever they belong to. */
const CREDENTIAL = new RegExp(
  [
    /\bsk[-_](?=[\w-]{0,60}\d)[\w-]{24,}/,
    /\b(?:xox[abeprs]|xapp)-[\w-]{10,}/,
    /\b(?:gh[opsru]_[A-Za-z\d]{30,}|github_pat_\w{30,}|glpat-[\w-]{20,})/,
    /\b(?:AKIA|ASIA)[A-Z\d]{16}\b|\bAIza[\w-]{35}/,
    /(?<!\d)\d{8,10}:AA[\w-]{33}/,
    /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[\w\s+/=]*(?:-----END [A-Z ]{0,20}PRIVATE KEY-----)?/,
  ]
    .map((form) => form.source)
    .join("|"),
  "g",
);

export type Redact = (text: string) => string;

export function redactor(secrets: string[]): Redact {
  const forms = secrets
    .filter((secret) => secret.length >= SHORTEST_SECRET)
    .flatMap((secret) => [secret, encodeURIComponent(secret)])
    // One may begin with another, and its end would be left.
    .sort((one, other) => other.length - one.length);
  return (text) =>
    forms.reduce((sofar, secret) => sofar.replaceAll(secret, REDACTED), text).replaceAll(CREDENTIAL, REDACTED);
}

/** A copy of plain JSON with every string redacted. */
export const redactAll = <T>(redact: Redact, value: T): T =>
  JSON.parse(JSON.stringify({ value }, (_, part) => (typeof part === "string" ? redact(part) : part))).value;
