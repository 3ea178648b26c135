// Elements, chance and tables. Nothing here knows a study's flow.

/** An element. Strings become text nodes, so a user's words are never parsed as HTML. */
function el(tag, attributes = {}, ...children) {
  const inSvg = ["svg", "path"].includes(tag);
  const element = inSvg
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}

/** Without an action it is inactive but can keep the focus, which `disabled` would not allow. */
function button(id, content, action, attributes = {}) {
  const behaviour = action ? { onclick: action } : { "aria-disabled": "true" };
  return el("button", { id, type: "button", ...behaviour, ...attributes }, content);
}

/** Browsers would break a line between the − and the $ of a loss, which then reads as a gain. */
function unbroken(text) {
  const parts = text.split(/(\B[−-]\S)/u);
  return parts.map((part, index) => (index % 2 ? el("span", { class: "sign" }, part) : part));
}

/** Text in which each web address is a link. It opens beside the study, which stays open. */
function linked(text) {
  const parts = text.split(/(https?:\/\/[^\s<>"“”]*[^\s<>"“”.,;:!?)'])/);
  const link = (href) => el("a", { href, target: "_blank", rel: "noopener noreferrer" }, href);
  return parts.flatMap((part, index) => (index % 2 ? link(part) : unbroken(part)));
}

/** A table of text, whose first row is its header. */
function textTable([header, ...rows]) {
  const row = (tag, cells) =>
    el(
      "tr",
      {},
      cells.map((cell) => el(tag, {}, unbroken(cell))),
    );
  const body = rows.map((cells) => row("td", cells));
  return el("table", { class: "text" }, row("th", header), body);
}

const paragraphs = (texts) => texts.filter(Boolean).map((text) => el("p", {}, linked(text)));
const controls = (...buttons) => el("div", { class: "controls" }, buttons);
const announce = (text) => (document.getElementById("announcer").textContent = text);

const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const range = (length) => [...Array(length).keys()];
const tidy = (number) => Number(number.toFixed(9)); // 0.1 + 0.2 is 0.3

function amount(number, unit = study.unit) {
  const size = String(Math.abs(tidy(number)));
  const lacksCents = /^[$£€].*\{\}$/.test(unit) && /\.\d$/.test(size);
  return (tidy(number) < 0 ? "−" : "") + unit.split("{}").join(lacksCents ? `${size}0` : size);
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

// Some spreadsheets start a cell at any semicolon, and would run a formula after it.
const asJson = (value) => JSON.stringify(value).replaceAll(";", "\\u003b");

function csvCell(value) {
  if (value == null) return "";
  if (typeof value !== "string" && typeof value !== "object") return String(value);
  const text = typeof value === "object" ? asJson(value) : value;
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
