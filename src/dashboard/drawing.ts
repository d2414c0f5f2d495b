import { html } from "hono/html";
import { clip } from "../core/text.ts";
import type { Html } from "./html.ts";

const CHART = { width: 420, height: 150, top: 20, bottom: 130 };
const RING = { width: 640, height: 380, across: 190, down: 150 };

export interface Bar {
  label: string;
  /** Tallest first, each drawn over the one before. */
  values: number[];
  /** What hovering shows, and a screen reader says. */
  says: string;
}

export function barChart(bars: Bar[], valueText: (value: number) => string): Html {
  const { width, height, top, bottom } = CHART;
  const most = Math.max(1, ...bars.flatMap(({ values }) => values));
  const step = width / bars.length;
  const drawn = bars.map(({ label, values, says }, index) => {
    const rects = values.map((value, layer) => {
      const tall = ((bottom - top) * value) / most;
      return html`<rect class="${layer < values.length - 1 ? "pale" : ""}" x="${index * step + 3}" y="${bottom - tall}" width="${step - 6}" height="${tall}" rx="2"/>`;
    });
    const tick =
      index % 2 === 1 && html`<text x="${(index + 0.5) * step}" y="${height - 4}" text-anchor="middle">${label}</text>`;
    return html`<g><title>${says}</title>${rects}${tick}</g>`;
  });
  return html`<svg class="chart" viewBox="0 0 ${width} ${height}">
<path d="M0 ${top}H${width}M0 ${bottom}H${width}"/><text y="${top - 6}">${valueText(most)}</text>${drawn}</svg>`;
}

export interface Node {
  id: string;
  label: string;
  href: string;
  kind: "topic" | "item";
}

/** Nodes on a ring, around the one whose id is `centre`. A link to a node that is not among them is left out. */
export function linkGraph(nodes: Node[], links: { from: string; to: string; label?: string }[], centre?: string): Html {
  const { width, height, across, down } = RING;
  const around = nodes.filter(({ id }) => id !== centre);
  const placed = nodes.map((node) => {
    const angle = (2 * Math.PI * (around.indexOf(node) + 0.25)) / around.length;
    const [x, y] = node.id === centre ? [0, 0] : [across * Math.cos(angle), down * Math.sin(angle)];
    return { ...node, x: Math.round(x), y: Math.round(y) };
  });
  const strokes = links.map(({ from, to, label }) => {
    const [one, other] = [from, to].map((end) => placed.find(({ id }) => id === end));
    if (!one || !other) return undefined;
    return html`<path d="M${one.x} ${one.y}L${other.x} ${other.y}"/>${label && html`<text x="${(one.x + other.x) / 2}" y="${(one.y + other.y) / 2}" text-anchor="middle">${label}</text>`}`;
  });
  const dots = placed.map(
    ({ label, href: to, kind, x, y }) =>
      html`<a href="${to}" class="${kind}"><title>${label}</title><circle cx="${x}" cy="${y}" r="6"/><text x="${x + Math.sign(x) * 8}" y="${y + (y > 0 ? 20 : -12)}" text-anchor="${Math.abs(x) < 60 ? "middle" : x > 0 ? "start" : "end"}">${clip(label, 20)}</text></a>`,
  );
  return html`<div class="graph"><svg viewBox="${-width / 2} ${-height / 2} ${width} ${height}">${strokes}${dots}</svg></div>`;
}
