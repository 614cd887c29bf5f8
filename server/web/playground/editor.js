// The program's text, and the marks that results put on it.

import { byId } from "./dom.js";

export const PROGRAM = "main.py";

const editor = window.CodeMirror(byId("editor"), {
  mode: "python",
  theme: "cloche",
  lineNumbers: true,
  indentUnit: 4,
  screenReaderLabel: "Python program",
});

// Tab indents, unless Escape came just before: then it moves the focus on, as elsewhere.
let escaped = false;
editor.on("keydown", (_, event) => {
  if (event.key === "Tab" && escaped) event.codemirrorIgnore = true;
  if (event.key !== "Shift") escaped = event.key === "Escape";
});
editor.setOption("extraKeys", {
  Tab: () => editor.execCommand(editor.somethingSelected() ? "indentMore" : "insertSoftTab"),
  "Shift-Tab": "indentLess",
});

let undoMarks = [];

export function clearMarks() {
  editor.operation(() => undoMarks.forEach((undo) => undo()));
  undoMarks = [];
}
editor.on("change", clearMarks);

export const getCode = () => editor.getValue();
export const setCode = (code) => editor.setValue(code);

const hasLine = (line) => line >= 1 && line <= editor.lineCount();

export function shadeLine(line, className, { reveal = false } = {}) {
  if (!hasLine(line)) return;
  const handle = editor.addLineClass(line - 1, "background", className);
  undoMarks.push(() => editor.removeLineClass(handle, "background", className));
  if (reveal) {
    const { top, clientHeight } = editor.getScrollInfo();
    const at = editor.heightAtLine(line - 1, "local");
    if (at < top || at > top + clientHeight - 30) editor.scrollTo(null, at - clientHeight / 2);
  }
}

// Underlines the innermost expression of the program that an error passed through.
export function underlineFailure(error) {
  const frame = error?.frames.findLast((candidate) => candidate.file === PROGRAM);
  if (!frame || !hasLine(frame.line)) return;
  const line = frame.line - 1;
  const text = editor.getLine(line);
  // The service counts code points, and the editor UTF-16 units.
  const unitsBefore = (column) => [...text].slice(0, column).join("").length;
  let [start, end] = [unitsBefore(frame.column ?? 0), unitsBefore(frame.end_column ?? Infinity)];
  if (start >= end) [start, end] = [0, text.length];
  const mark = editor.markText({ line, ch: start }, { line, ch: end }, { className: "failing" });
  undoMarks.push(() => mark.clear());
}
