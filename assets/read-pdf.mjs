// Prints the text of the PDF on standard input, and stops a page after as many characters as its first argument says.
// The second is the most memory that it may use, in bytes.
import { buffer } from "node:stream/consumers";
import { Worker } from "node:worker_threads";
import { getDocumentProxy } from "unpdf";

// A limit on the heap would miss what a compressed stream unpacks to, and parsing never yields to a timer on this thread.
const watch = `setInterval(() => process.memoryUsage.rss() > ${Number(process.argv[3])} && process.kill(process.pid, "SIGKILL"), 20)`;
new Worker(watch, { eval: true }).unref();

const pdf = await getDocumentProxy(new Uint8Array(await buffer(process.stdin)), { verbosity: 0 });
let text = "";
for (let page = 1; page <= pdf.numPages && text.length <= Number(process.argv[2]); page++) {
  const { items } = await (await pdf.getPage(page)).getTextContent();
  text += `${items.map(({ str = "", hasEOL }) => str + (hasEOL ? "\n" : "")).join("")}\n\n`;
}
process.stdout.write(text);
