// The only way in which this page makes elements. Strings become text, never markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function row(cells, properties = {}, tag = "td") {
  return element("tr", properties, ...cells.map((cell) => element(tag, {}, String(cell))));
}

export function table(caption, rows) {
  return element("table", {}, element("caption", {}, caption), ...rows);
}
