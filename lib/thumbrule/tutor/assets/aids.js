// One aid in two formats: the conditions `instructions` and `flowchart`.

const boxNumber = (number) => el("span", { class: "number" }, String(number));

/** Where a question's other answer leads: to an outcome, or to a numbered box. */
function sideExit({ leaves_on, target, outcome }) {
  const end = outcome
    ? el("span", { class: "box outcome" }, outcome)
    : el("span", { class: "jump" }, "go to ", boxNumber(target));
  return el("div", { class: "exit" }, el("i", {}, leaves_on), end);
}

function chartBox(box, index, boxes) {
  const asks = ["yes", "no"].includes(box.leaves_on);
  const loops = box.leaves_on === "always";
  const isLast = index === boxes.length - 1;
  const looks = ["box", asks && "question", isLast && "outcome"].filter(Boolean).join(" ");
  const text = loops ? ["Go back to ", boxNumber(box.target)] : box.text;
  const otherAnswer = box.leaves_on === "yes" ? "no" : "yes";
  return el(
    "li",
    {},
    el("div", { class: looks }, boxNumber(index + 1), el("span", { class: "says" }, text)),
    asks && sideExit(box),
    !isLast && el("div", { class: loops ? "gap" : "onward" }, asks && el("i", {}, otherAnswer)),
  );
}

function drawAid(format) {
  const { steps, boxes, notes, table } = study.aid;
  const items = format === "flowchart" ? boxes.map(chartBox) : steps.map((s) => el("li", {}, s));
  return el(
    "aside",
    { "aria-label": "Advice" },
    el("ol", { class: format }, items),
    paragraphs(notes),
    table.length > 0 && textTable(table),
  );
}

const aidPane = (format) => pane("aid", { tabindex: 0 }, drawAid(format));

screens.advice = (screen) => [
  paragraphs(screen.paragraphs),
  drawAid(screen.aid),
  controls(nextButton()),
];
