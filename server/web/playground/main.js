// Builds the request for the open tab, sends it, and shows the reply.

import { byId, element } from "./dom.js";
import { clearMarks, getCode, setCode, underlineFailure } from "./editor.js";
import { EXAMPLES } from "./examples.js";
import { showProfile } from "./profile.js";
import { getTests, setTests, showVerdicts } from "./tests.js";
import { showTrace } from "./trace.js";

function showOutput(reply) {
  byId("stdout").textContent = reply?.stdout ?? "";
  byId("stderr").textContent = reply?.stderr ?? "";
  underlineFailure(reply?.error);
}

function showBytecode(reply) {
  byId("listing").textContent = reply?.bytecode ?? (reply ? "Only a program that runs on the native engine has a listing." : "");
}

const VIEWS = { output: showOutput, trace: showTrace, profile: showProfile, bytecode: showBytecode, tests: showVerdicts };
const tabs = [...document.querySelectorAll("[role=tab]")];
let view = "output";
let latest = 0; // Only the newest request's reply is shown.
const replies = new Map(); // view -> { sent, reply }

function currentRequest() {
  const body = { code: getCode() };
  const limits = [...byId("limits").querySelectorAll("input")].filter((input) => input.value);
  if (limits.length) body.limits = Object.fromEntries(limits.map((input) => [input.name, Number(input.value)]));
  if (byId("engine").value !== "auto") body.engine = byId("engine").value;
  if (view === "tests") return { path: "v1/grade", body: JSON.stringify({ ...body, tests: getTests() }) };
  if (byId("stdin").value) body.stdin = byId("stdin").value;
  if (view !== "output") body.inspect = [view];
  return { path: "v1/run", body: JSON.stringify(body) };
}

function setStatus(text, isBad = false) {
  byId("status").textContent = text;
  byId("status").className = isBad ? "bad" : "";
}

function summarise(reply) {
  if (reply.verdict) {
    const verdict = reply.verdict.replace("_", " ");
    return setStatus(`${verdict}: ${reply.score} of ${reply.max_score} points`, reply.verdict !== "accepted");
  }
  const { error, usage } = reply;
  const where = error?.line ? ` at line ${error.line}` : "";
  const parts = [
    error ? `${error.type}${where}${error.message ? ": " : ""}${error.message.slice(0, 200)}` : `exit code ${reply.exit_code ?? "none"}`,
    `${usage.cpu_ms.toFixed(1)} ms`,
    usage.steps !== null && `${usage.steps.toLocaleString()} steps`,
    reply.fallback ? `${reply.engine}, for ${reply.fallback}` : reply.engine,
  ];
  setStatus(parts.filter(Boolean).join(" · "), reply.status !== "ok");
}

function show(reply) {
  clearMarks();
  VIEWS[view](reply);
  if (reply) summarise(reply);
}

async function run() {
  const { path, body } = currentRequest();
  const key = byId("key").value.trim();
  const mine = ++latest;
  setStatus("Running…");
  try {
    const response = await fetch(path, { method: "POST", body, headers: key ? { Authorization: `Bearer ${key}` } : {} });
    const reply = await response.json();
    if (mine !== latest) return;
    if (!response.ok) throw new Error(reply.detail);
    replies.set(view, { sent: body, reply });
    show(reply);
  } catch (error) {
    if (mine !== latest) return;
    show(null);
    setStatus(`Not run: ${error.message}`, true);
  }
}

// A tab shows its last reply if that is still for this program, and otherwise asks for a new one.
function open(tab, { runs = true } = {}) {
  view = tab.getAttribute("aria-controls");
  latest++;
  for (const other of tabs) {
    other.setAttribute("aria-selected", other === tab);
    other.tabIndex = other === tab ? 0 : -1;
    byId(other.getAttribute("aria-controls")).hidden = other !== tab;
  }
  byId("curl").textContent = "";
  const last = replies.get(view);
  const isFresh = last?.sent === currentRequest().body;
  show(isFresh ? last.reply : null);
  if (isFresh) return;
  if (runs && (view !== "tests" || getTests().length)) run();
  else setStatus("Run the program to see what it does.");
}

// The key is left as a variable, so that the command can be passed on.
async function copyAsCurl() {
  const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;
  const { path, body } = currentRequest();
  const key = byId("key").value ? ' -H "Authorization: Bearer $CLOCHE_KEY"' : "";
  const command = `curl ${quoted(new URL(path, location.href).href)}${key} --data-raw ${quoted(body)}`;
  byId("curl").textContent = command;
  try {
    await navigator.clipboard.writeText(command);
    setStatus("Copied.");
  } catch {
    getSelection().selectAllChildren(byId("curl"));
    setStatus("The command is selected below: copy it from there.");
  }
}

function loadExample() {
  const example = EXAMPLES[byId("example").value];
  setCode(example.code);
  byId("stdin").value = example.stdin;
  setTests(example.tests);
  open(tabs[0], { runs: false });
}

tabs.forEach((tab, at) => {
  tab.addEventListener("click", () => open(tab));
  tab.addEventListener("keydown", (event) => {
    const by = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    if (!by) return;
    const next = tabs.at((at + by) % tabs.length);
    next.focus();
    open(next);
  });
});
document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  run();
}, true);
byId("run").addEventListener("click", run);
byId("copy").addEventListener("click", copyAsCurl);
byId("example").addEventListener("change", loadExample);
byId("example").append(...Object.keys(EXAMPLES).map((name) => element("option", {}, name)));
loadExample();
