// Shades the lines by what they cost, and lists the dearest.

import { byId, element, row, table } from "./dom.js";
import { PROGRAM, shadeLine } from "./editor.js";

const SHADES = 4;
const ROWS_SHOWN = 10;

// The cpython engine counts no steps.
const weight = (entry) => entry.steps ?? entry.time_ns;
const count = (number) => number?.toLocaleString() ?? "–";
const costs = (entry) => [count(entry.steps), (entry.time_ns / 1e6).toFixed(2)];
const dearest = (entries) => [...entries].sort((a, b) => weight(b) - weight(a)).slice(0, ROWS_SHOWN);
const listing = (caption, headings, rows) =>
  table(caption, [row(headings, { scope: "col" }, "th"), ...rows.map((cells) => row(cells))]);

export function showProfile(reply) {
  const profile = reply?.profile;
  if (!profile) return byId("profile").replaceChildren();
  const lines = profile.lines.filter((line) => line.file === PROGRAM);
  const heaviest = lines.reduce((most, line) => Math.max(most, weight(line)), 1);
  for (const line of lines) {
    const shade = Math.round((SHADES * weight(line)) / heaviest + 0.4);
    if (shade > 0) shadeLine(line.line, `heat-${shade}`);
  }
  const { heap } = profile;
  byId("profile").replaceChildren(
    listing("Lines", ["Line", "Hits", "Steps", "ms"],
      dearest(lines).map((line) => [line.line, count(line.hits), ...costs(line)])),
    listing("Functions", ["Function", "Calls", "Steps", "ms"],
      dearest(profile.functions).map((entry) => [entry.function, count(entry.calls), ...costs(entry)])),
    listing("Objects at the end", ["Type", "Count", "Bytes"],
      heap.objects.slice(0, 5).map((entry) => [entry.type, count(entry.count), count(entry.bytes)])),
    element("p", { className: "hint" },
      `The heap peaked at ${(heap.peak_bytes / 2 ** 20).toFixed(1)} MB, with ${heap.collections} collections.`),
  );
}
