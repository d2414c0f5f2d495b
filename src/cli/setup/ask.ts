import { cancel, confirm, isCancel, log, password, select, spinner, text } from "@clack/prompts";

const STOPPED = "Set-up stopped. What was saved is in .env, and `samovar setup` goes on from there.";
/** The shell's status for Ctrl-C. */
const INTERRUPTED = 130;

/** Ctrl-C ends the process, since every answer is saved as soon as it is right. */
export async function answer<T>(prompt: Promise<T>): Promise<Exclude<T, symbol>> {
  const value = await prompt;
  if (!isCancel(value)) return value as Exclude<T, symbol>;
  cancel(STOPPED);
  process.exit(INTERRUPTED);
}

/** The key of the chosen label. */
export async function choose<Key extends string>(
  message: string,
  labels: Record<Key, string>,
  initialValue?: NoInfer<Key>,
): Promise<Key> {
  const options = Object.entries<string>(labels).map(([value, label]) => ({ value, label }));
  return (await answer(select<string>({ message, options, initialValue }))) as Key;
}

export const agree = (message: string): Promise<boolean> => answer(confirm({ message }));

/** People paste a value with its quotes, or with the whole line of another `.env`. */
const bare = (typed = ""): string =>
  typed
    .trim()
    .replace(/^(?:export\s+)?[A-Z]+(?:_[A-Z]+)+\s*=\s*|^Bearer\s+/, "")
    .replace(/^["'`“‘](.*)["'`”’]$/, "$1")
    .trim();

interface Question {
  message: string;
  /** What an empty answer does. Without it, one is refused. */
  empty?: string;
  masked?: boolean;
  initialValue?: string;
  placeholder?: string;
}

export async function type({ message, empty, masked, ...rest }: Question): Promise<string> {
  const options = {
    ...rest,
    message: empty ? `${message} (Enter ${empty})` : message,
    validate: (typed?: string) => (empty || bare(typed) ? undefined : "Type or paste it, or stop with Ctrl-C."),
  };
  return bare(await answer(masked ? password(options) : text(options)));
}

/** Keys that are pressed meanwhile are dropped, and so not echoed. */
export async function meanwhile<T>(message: string, work: () => Promise<T>): Promise<T> {
  const spin = spinner({ cancelMessage: STOPPED, withGuide: false });
  // The spinner answers Ctrl-C by exiting with 0.
  const interrupted = (): void => {
    process.exitCode ||= INTERRUPTED;
  };
  process.once("exit", interrupted);
  spin.start(message);
  try {
    return await work();
  } finally {
    spin.clear();
    process.off("exit", interrupted);
  }
}

/** Numbered steps. A link stands alone on its line, with no frame beside it, so that it can be clicked or copied. */
export function instruct(title: string, steps: string[]): void {
  log.step(title);
  for (const [index, step] of steps.entries()) {
    const [words, link] = step.split("\n");
    log.message(`${index + 1}. ${words}`, { spacing: 0 });
    if (link) console.log(`\n${link}\n`);
  }
}
