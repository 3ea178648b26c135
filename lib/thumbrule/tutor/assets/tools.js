// Elements, chance and tables. Nothing here knows a study's flow.

/** An element. Strings become text nodes, so a user's words are never parsed as HTML. */
function el(tag, attributes = {}, ...children) {
  const inSvg = ["svg", "path"].includes(tag);
  const element = inSvg
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value !== undefined) element.setAttribute(name, value);
  }
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}

/** Without an action it is inactive but can keep the focus, which `disabled` would not allow. */
function button(id, content, action, attributes = {}) {
  const behaviour = action ? { onclick: action } : { "aria-disabled": "true" };
  return el("button", { id, type: "button", ...behaviour, ...attributes }, content);
}

const paragraphs = (texts) => texts.map((text) => el("p", {}, text));
const controls = (...buttons) => el("div", { class: "controls" }, buttons);
const announce = (text) => (document.getElementById("announcer").textContent = text);

const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const range = (length) => [...Array(length).keys()];
const tidy = (number) => Number(number.toFixed(9)); // 0.1 + 0.2 is 0.3

function amount(number, unit = study.unit) {
  return (tidy(number) < 0 ? "−" : "") + unit.split("{}").join(Math.abs(tidy(number)));
}

const pick = (items) => items[Math.floor(Math.random() * items.length)];

function shuffled(items) {
  const keyed = items.map((item) => [Math.random(), item]);
  return keyed.sort((a, b) => a[0] - b[0]).map(([, item]) => item);
}

/** An index, drawn in proportion to the weights. */
function drawIndex(weights) {
  let left = Math.random() * sum(weights);
  const index = weights.findIndex((weight) => (left -= weight) < 0);
  return index < 0 ? drawIndex(weights) : index;
}

/** A payoff from a law over bins, uniform within its bin. */
const drawPayoff = (law) => study.bins.lowest + study.bins.width * (drawIndex(law) + Math.random());

function csvCell(value) {
  if (value === undefined) return "";
  if (typeof value !== "string" && typeof value !== "object") return String(value);
  const text = typeof value === "object" ? JSON.stringify(value) : value;
  const safe = /^[=+\-@\t\r]/.test(text) ? `'${text}` : text; // or a spreadsheet would run it
  return `"${safe.replaceAll('"', '""')}"`;
}

function csv(rows) {
  const columns = [...new Set(rows.flatMap(Object.keys))];
  const lines = rows.map((row) => columns.map((column) => csvCell(row[column])).join(","));
  return [columns.join(","), ...lines, ""].join("\n");
}

function download(name, text) {
  // The byte-order mark tells a spreadsheet that this is UTF-8.
  const href = URL.createObjectURL(new Blob(["\ufeff", text], { type: "text/csv" }));
  el("a", { href, download: name }).click();
}
