import type { Mailbox } from "../../channels/mail/connection.ts";
import { type Finding, failure, note, ok, warning } from "../../core/checkup.ts";
import { SECOND } from "../../core/clock.ts";
import { messageOf } from "../../core/errors.ts";
import type { WaysIn } from "../ways-in.ts";

const SHORTEST_SECRET = 16;

/** `groups` are those that the bot is enabled in. */
export async function checkWaysIn({ webhooks, mail, agents }: WaysIn, groups: { id: string }[]): Promise<Finding[]> {
  const guessable = (what: string, secret: string): Finding | false =>
    secret.length < SHORTEST_SECRET &&
    warning(`${what} has a secret that could be guessed.`, `Use ${SHORTEST_SECRET} or more random characters.`);
  // A private chat may open with its first event.
  const closed = (what: string, chat: string): Finding | false =>
    /^(telegram:-|slack:[^UW])/.test(chat) &&
    !groups.some(({ id }) => id === chat) &&
    warning(
      `${what} goes to ${chat}, where the bot is not enabled.`,
      "Mention the bot there as an admin, or take the id from /admin list.",
    );
  const findings = [
    ...webhooks.map(
      ({ name, secret, chat }) =>
        guessable(`/hooks/${name}`, secret) || closed(`/hooks/${name}`, chat) || ok(`/hooks/${name} goes to ${chat}.`),
    ),
    ...(mail ? [await checkMail(mail), closed("Mail", mail.chat)] : []),
    ...agents.map(
      ({ name, token, team }) =>
        guessable(`The agent ${name}`, token) ||
        ok(`The agent ${name} ${team ? "may" : "may not"} draw on the team's memory.`),
    ),
  ].filter((finding) => finding !== false);
  return findings.length > 0 ? findings : [note("None is set up.")];
}

async function checkMail(mail: Mailbox): Promise<Finding> {
  const { inFolder } = await import("../../channels/mail/connection.ts");
  return inFolder(mail, AbortSignal.timeout(20 * SECOND), async () =>
    ok(`${mail.user} can read "${mail.folder}".`),
  ).catch((error) => failure(messageOf(error), "Correct that under mail in samovar.yaml."));
}
