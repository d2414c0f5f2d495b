/** Shorter ones are placeholders, such as the dummy key of a local server, and would match ordinary words. */
const SHORTEST_SECRET = 8;

export type Redact = (text: string) => string;

export function redactor(secrets: string[]): Redact {
  const forms = secrets
    .filter((secret) => secret.length >= SHORTEST_SECRET)
    .flatMap((secret) => [secret, encodeURIComponent(secret)]);
  return (text) => forms.reduce((sofar, secret) => sofar.replaceAll(secret, "[secret]"), text);
}
