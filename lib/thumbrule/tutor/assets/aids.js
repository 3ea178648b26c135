// The advice of the conditions `flowchart` and `instructions`.

/** A box and all that follows it. One answer turns aside and the other leads on down the page. */
function flowchart([text, branches, outcome]) {
  const box = el("div", { class: `box ${outcome === null ? "" : outcome ? "go" : "stop"}` }, text);
  if (!branches.length) return box;
  const answers = branches.map((branch, index) => ({ answer: index ? "no" : "yes", branch }));
  const [aside, onward] = answers.sort((a, b) => a.branch[1].length - b.branch[1].length);
  return el(
    "div",
    {},
    box,
    el("div", { class: "aside" }, el("i", {}, `${aside.answer} →`), flowchart(aside.branch)),
    el("i", { class: "onward" }, `↓ ${onward.answer}`),
    flowchart(onward.branch),
  );
}

function drawAid(name, open) {
  const { steps, heading, root, notes } = study.aids[name];
  const advice = root
    ? [el("p", {}, heading), flowchart(root)]
    : el(
        "ol",
        {},
        steps.map((step) => el("li", {}, step)),
      );
  const more = el("details", { open }, el("summary", {}, "Good to know"), paragraphs(notes));
  return el("aside", { id: "aid", "aria-label": "Advice" }, advice, more);
}

let aidBesideBoard; // made once, so that its notes stay open or shut

function withAid(name, playArea) {
  aidBesideBoard ??= drawAid(name, matchMedia("(min-width: 60rem)").matches);
  return el("div", { class: "aided" }, aidBesideBoard, playArea);
}

screens.advice = (screen) => [
  paragraphs(screen.paragraphs),
  drawAid(screen.aid, true),
  controls(nextButton()),
];
