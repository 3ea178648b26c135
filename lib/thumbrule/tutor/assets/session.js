// One participant's way through a script of screens, kept in the browser across reloads.
//
// A study's own file adds to `screens`, and defines `drawWorld()` and `tableRows()`. A screen is a
// function from its entry in the script to elements. All that it remembers is in `session.current`.

const screens = {};
const asked = new URLSearchParams(location.search).get("condition");
const storageKey = `thumbrule ${study.id} ${asked ?? ""}`;
let session;

const script = () => study.scripts[session.condition];

function newSession() {
  const letters = "BCDFGHJKLMNPQRSTVWXZ"; // no vowels, so no words; no digits, so no numbers
  const draws = crypto.getRandomValues(new Uint32Array(10));
  return {
    code: [...draws].map((draw) => letters[draw % letters.length]).join(""),
    condition: asked ?? pick(Object.keys(study.scripts)),
    world: drawWorld(),
    step: 0,
    current: {},
    rows: [],
    answers: {},
  };
}

/** Storage is refused in a notebook's frame and in some private windows. */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

const storedSession = () => JSON.parse(withStorage((storage) => storage.getItem(storageKey)));

function resume() {
  if (asked !== null && !Object.hasOwn(study.scripts, asked)) {
    const known = Object.keys(study.scripts).join(", ");
    document.querySelector("main").textContent = `This page's conditions are: ${known}.`;
    return;
  }
  session = storedSession() ?? newSession();
  show("title");
  // A second tab follows the first, so that it cannot overwrite it with older progress.
  addEventListener("storage", ({ key, newValue }) => {
    if (key !== storageKey || !newValue) return;
    session = JSON.parse(newValue);
    draw("title");
  });
}

function store() {
  withStorage((storage) => storage.setItem(storageKey, JSON.stringify(session)));
}

/** Draw the current screen, and put the focus on the element with this id. */
function draw(focusId = document.activeElement.id) {
  const screen = script()[session.step];
  const main = document.querySelector("main");
  const scrolled = [...main.querySelectorAll(".scrolls")].map((box) => [box.id, box.scrollLeft]);
  const title = el("h1", { id: "title", tabindex: -1 }, screen.title);
  main.replaceChildren(title, ...screens[screen.kind](screen).flat().filter(Boolean));
  for (const [id, left] of scrolled) document.getElementById(id)?.scrollTo(left, 0);
  document.querySelector("progress").value = session.step / (script().length - 1);
  (document.getElementById(focusId) ?? title).focus({ preventScroll: true });
}

function show(focusId) {
  draw(focusId);
  store(); // after drawing, since a screen draws its chance values when it first appears
}

function goTo(step) {
  Object.assign(session, { step, current: {} });
  show("title");
  scrollTo(0, 0);
  if (step === script().length - 1) saveTable();
}

const next = () => goTo(session.step + 1);

function nextButton() {
  // The second half of a double click on the button that stood here would skip a result.
  return button("next", "Continue", ({ detail }) => detail === 2 || next(), { class: "primary" });
}

function table() {
  const { code, answers } = session;
  return csv(
    tableRows().map((row) => ({ participant: code, ...row, ...answers, format: study.format })),
  );
}

const saveTable = () => download(`${session.code}.csv`, table());

screens.text = (screen) => [paragraphs(screen.paragraphs), controls(nextButton())];

function quizQuestion({ asks, options }, number) {
  const { chosen, wrong } = session.current;
  const choices = options.map((option, index) => {
    const onchange = () => {
      chosen[number] = index;
      store();
    };
    const checked = chosen[number] === index;
    const radio = el("input", {
      type: "radio",
      name: `q${number}`,
      required: true,
      checked,
      onchange,
    });
    return el("label", {}, radio, option);
  });
  const remark = wrong.includes(number) && el("p", { class: "wrong" }, "That was not right.");
  return el("fieldset", {}, el("legend", {}, asks), remark, choices);
}

function markQuiz({ questions, attempts }) {
  const quiz = session.current;
  quiz.wrong = range(questions.length).filter((n) => quiz.chosen[n] !== questions[n].answer);
  if (!quiz.wrong.length) return next();
  if (++quiz.failures === attempts) {
    session.failedQuiz = true;
    return goTo(script().length - 1);
  }
  // Wrong answers are cleared, so that pressing the button twice does not use up two attempts.
  for (const number of quiz.wrong) quiz.chosen[number] = null;
  show("verdict");
  scrollTo(0, 0);
}

screens.quiz = (screen) => {
  session.current = { chosen: [], wrong: [], failures: 0, ...session.current };
  const { failures } = session.current;
  const left = screen.attempts ? ` Attempts left: ${screen.attempts - failures}.` : "";
  const verdict = failures
    ? `Please correct the marked answers.${left}`
    : `All answers must be right.${left}`;
  const onsubmit = (event) => {
    event.preventDefault();
    markQuiz(screen);
  };
  const submit = el("button", { id: "next", class: "primary" }, "Check my answers");
  return [
    el("p", { id: "verdict", tabindex: -1, class: failures > 0 && "wrong" }, verdict),
    el(
      "details",
      {},
      el("summary", {}, "Read the instructions again"),
      paragraphs(screen.paragraphs),
    ),
    el("form", { onsubmit }, screen.questions.map(quizQuestion), controls(submit)),
  ];
};

screens.yesOrNo = ({ asks, column }) => {
  const answer = (value) => () => {
    session.answers[column] = value;
    next();
  };
  return [
    paragraphs([asks, "Your completion code is the same either way."]),
    controls(button("yes", "Yes", answer(true)), button("no", "No", answer(false))),
  ];
};

function startAgain() {
  saveTable(); // once more, so that clearing it from the browser loses nothing
  session = newSession();
  goTo(0);
}

screens.end = ({ closing }) => [
  session.failedQuiz && el("p", {}, "The quiz was not passed, so the study ends here."),
  el("p", {}, "Your completion code is"),
  el("p", { id: "code" }, session.code),
  paragraphs([`Your answers are in the file ${session.code}.csv, among your downloads.`, closing]),
  controls(button("save", "Save the file again", saveTable, { class: "primary" })),
  el(
    "details",
    {},
    el("summary", {}, "No file? Copy your answers from here"),
    el("textarea", { readonly: true, rows: 6, "aria-label": "Your answers" }, table()),
  ),
  el(
    "details",
    {},
    el("summary", {}, "For the experimenter"),
    controls(button("again", "Start the next participant", startAgain)),
  ),
];
