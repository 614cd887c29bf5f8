// Steps through a trace, forward and back.

import { byId, row, table } from "./dom.js";
import { PROGRAM, clearMarks, shadeLine, underlineFailure } from "./editor.js";

const FRAMES_SHOWN = 12;
const ENDINGS = { return: "returns", yield: "yields", unwind: "is left by" };

const slider = byId("position");
let result = null;

// Replays the events up to `position`. After a gap, the outer frames are unknown.
function stackAt(events, position) {
  let stack = [];
  for (const event of events.slice(0, position + 1)) {
    if (event.event === "gap") {
      stack = [];
      continue;
    }
    stack = stack.filter((frame) => frame.depth < event.depth + (event.event === "call" ? 0 : 1));
    if (stack.at(-1)?.depth !== event.depth) {
      stack.push({ depth: event.depth, name: event.function, variables: new Map() });
    }
    const frame = stack.at(-1);
    frame.line = event.line;
    for (const [name, value] of Object.entries(event.variables ?? {})) {
      if (value === null) frame.variables.delete(name);
      else frame.variables.set(name, value);
    }
  }
  return stack;
}

function describe(event) {
  if (event.event === "gap") return `${event.omitted.toLocaleString()} events are left out here`;
  if (event.event === "call") return `${event.function} begins`;
  if (event.event === "line") return `line ${event.line} is next`;
  if (event.event === "exception") return `line ${event.line} raises ${event.value ?? "an exception"}`;
  return `${event.function} ${ENDINGS[event.event]} ${event.value ?? ""}`;
}

function showPosition() {
  const events = result?.trace?.events ?? [];
  const position = Number(slider.value);
  const event = events[position];
  clearMarks();
  byId("event").textContent = event ? `${position + 1} of ${events.length}: ${describe(event)}` : "";
  byId("event").className = ["exception", "unwind"].includes(event?.event) ? "bad" : "";
  const printed = new TextEncoder().encode(result?.stdout ?? "");
  const size = event?.output ?? events[position - 1]?.output ?? 0;
  byId("so-far").textContent = new TextDecoder().decode(printed.subarray(0, size));

  const frames = stackAt(events, position).reverse().slice(0, FRAMES_SHOWN);
  byId("stack").replaceChildren(...frames.map((frame, at) => {
    const isChanged = (name) => at === 0 && Object.hasOwn(event.variables ?? {}, name);
    const rows = [...frame.variables].map((pair) =>
      row(pair, { className: isChanged(pair[0]) ? "changed" : "" }));
    return table(`${frame.name}, line ${frame.line}`, rows);
  }));
  if (event?.file === PROGRAM) shadeLine(event.line, "current-line", { reveal: true });
  if (event?.event === "exception" && event.line === result.error?.line) underlineFailure(result.error);
}

function step(by) {
  slider.value = Number(slider.value) + by;
  showPosition();
}

slider.addEventListener("input", showPosition);
byId("back").addEventListener("click", () => step(-1));
byId("forward").addEventListener("click", () => step(1));

export function showTrace(reply) {
  if (reply !== result) {
    slider.max = Math.max(0, (reply?.trace?.events.length ?? 0) - 1);
    slider.value = 0;
  }
  result = reply;
  showPosition();
}
