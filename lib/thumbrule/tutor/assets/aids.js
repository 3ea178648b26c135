// The advice of the conditions `flowchart` and `instructions`.

function chartBox({ text, leaves_on, target, outcome }) {
  const exit = outcome || `go to ${target}`;
  const onward = leaves_on === "yes" ? "no" : "yes";
  return el(
    "li",
    {},
    el("div", { class: "box" }, leaves_on === "always" ? `Go back to ${target}.` : text),
    ["yes", "no"].includes(leaves_on) && el("i", {}, `${leaves_on} → ${exit}; ${onward} ↓`),
  );
}

function drawAid(name) {
  const { steps, boxes, notes, table } = study.aids[name];
  const items = boxes ? boxes.map(chartBox) : steps.map((step) => el("li", {}, step));
  const row = (cells, index) => el("tr", {}, cells.map((cell) => el(index ? "td" : "th", {}, cell)));
  return el(
    "aside",
    { id: "aid", "aria-label": "Advice" },
    el("ol", {}, items),
    paragraphs(notes),
    table.length > 0 && el("table", {}, table.map(row)),
  );
}

let aidBesideBoard; // made once, so that it keeps its scroll position

function withAid(name, playArea) {
  aidBesideBoard ??= drawAid(name);
  return el("div", { class: "aided" }, aidBesideBoard, playArea);
}

screens.advice = (screen) => [
  paragraphs(screen.paragraphs),
  drawAid(screen.aid),
  controls(nextButton()),
];
