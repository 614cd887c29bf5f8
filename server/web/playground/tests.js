// The tests that the user writes, and their verdicts.

import { byId, element } from "./dom.js";

const LABELS = { stdin: "Input", expected: "Expected output", call: "Call", returns: "Returns" };
const list = byId("test-list");

function addTest(test) {
  const fields = Object.entries(test).map(([name, value]) =>
    element("label", { className: "block" }, LABELS[name],
      element("textarea", { name, value, rows: "call" in test ? 1 : 2, spellcheck: false })));
  const remove = element("button", { type: "button" }, "Remove");
  const box = element("fieldset", {}, element("legend", {}, "call" in test ? "Call test" : "Input test"),
    ...fields, remove, element("p", { className: "verdict" }));
  remove.addEventListener("click", () => {
    box.remove();
    byId("add-input-test").focus();
  });
  list.append(box);
  return box.querySelector("textarea");
}

byId("add-input-test").addEventListener("click", () => addTest({ stdin: "", expected: "" }).focus());
byId("add-call-test").addEventListener("click", () => addTest({ call: "", returns: "" }).focus());

export function setTests(tests) {
  list.replaceChildren();
  tests.forEach(addTest);
}

export function getTests() {
  return [...list.children].map((box) =>
    Object.fromEntries([...box.querySelectorAll("textarea")].map((field) => [field.name, field.value])));
}

export function showVerdicts(reply) {
  list.querySelectorAll(".verdict").forEach((place, at) => {
    const test = reply?.tests[at];
    place.className = `verdict ${test?.verdict === "accepted" ? "good" : "bad"}`;
    place.textContent = test ? [test.verdict.replace("_", " "), test.feedback].filter(Boolean).join("\n") : "";
  });
}
