/** Marks text that nobody in the chat wrote, so that the prompt can call it data. It cannot close its own frame. */
export const outside = (source: string, text: string): string =>
  `<outside source=${JSON.stringify(source.replaceAll(/[<>]/g, ""))}>\n${text.replaceAll(/<(?=\s*(?:\/\s*)?outside)/gi, "‹")}\n</outside>`;
