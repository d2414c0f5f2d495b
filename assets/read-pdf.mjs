// Prints the text of the PDF on standard input, and stops a page after as many characters as its argument says.
import { buffer } from "node:stream/consumers";
import { getDocumentProxy } from "unpdf";

const pdf = await getDocumentProxy(new Uint8Array(await buffer(process.stdin)), { verbosity: 0 });
let text = "";
for (let page = 1; page <= pdf.numPages && text.length <= Number(process.argv[2]); page++) {
  const { items } = await (await pdf.getPage(page)).getTextContent();
  text += `${items.map(({ str = "", hasEOL }) => str + (hasEOL ? "\n" : "")).join("")}\n\n`;
}
process.stdout.write(text);
