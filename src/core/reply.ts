/** Markdown that is safe to embed in more Markdown. Make it with `md`, or wrap what a model wrote. */
export interface Text {
  markdown: string;
}

export interface Button {
  label: string;
  /** The name of the handler that a click reaches. */
  action: string;
  /** JSON of any size. It stays in the outbox: the platform only sees a short id. */
  value?: unknown;
}

export interface TextFile {
  name: string;
  text: string;
  /** How `text` holds the file's bytes, if not as UTF-8. */
  encoding?: "base64";
}

/** What any channel can render. */
export interface Reply extends Text {
  /** Rows of buttons. */
  buttons?: Button[][];
  files?: TextFile[];
  /** A reply to it from `person` goes to `command`, as words about `subject`. */
  onReply?: { command: string; subject: string; person: string };
}

/** A card once it has served: it has no buttons, and takes no replies. */
export const textOnly = ({ markdown }: Reply): Reply => ({ markdown });

export const withoutButton = (reply: Reply, label: string): Reply => ({
  ...reply,
  buttons: reply.buttons?.map((row) => row.filter((button) => button.label !== label)).filter((row) => row.length > 0),
});
