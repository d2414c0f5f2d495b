/** Stops a page after `enough` characters, so that a long book costs no more than a short one. */
export async function pdfText(data: Uint8Array, enough: number): Promise<string> {
  const { getDocumentProxy } = await import("unpdf");
  const pdf = await getDocumentProxy(new Uint8Array(data), { verbosity: 0 });
  try {
    let text = "";
    for (let page = 1; page <= pdf.numPages && text.length <= enough; page++) {
      const { items } = await (await pdf.getPage(page)).getTextContent();
      text += `${items.map((item) => ("str" in item ? item.str + (item.hasEOL ? "\n" : "") : "")).join("")}\n\n`;
    }
    return text;
  } finally {
    await pdf.loadingTask.destroy();
  }
}
