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
  const text = loops ? ["Go back to ", boxNumber(box.target)] : unbroken(box.text);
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
  const step = (text) => el("li", {}, unbroken(text));
  const items = format === "flowchart" ? boxes.map(chartBox) : steps.map(step);
  return el(
    "aside",
    { "aria-label": "Advice" },
    el("ol", { class: format }, items),
    paragraphs(notes),
    table.length > 0 && textTable(table),
  );
}

/** A phone has room for only a few lines beside the board, so a tap there shows all of it. */
function aidPane(format) {
  const box = pane("aid", { tabindex: 0, "data-also": ", or tap to see it all" }, drawAid(format));
  box.onclick = () => {
    const { scrollHeight, clientHeight } = document.getElementById("aid");
    if (scrollHeight > clientHeight) showDialog("Advice", drawAid(format));
  };
  return box;
}

screens.advice = (screen) => [
  paragraphs(screen.paragraphs),
  drawAid(screen.aid),
  controls(nextButton()),
];
