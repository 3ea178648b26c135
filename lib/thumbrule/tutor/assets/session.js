// One participant's way through a script of screens, kept in the browser across reloads.
//
// A study's own file adds to `screens`, and defines `drawWorld()` and `tableRows()`. A screen is a
// function from its entry in the script to elements. All that it remembers is in `session.current`.

const screens = {};
const CONDITIONS = Object.keys(study.scripts);
// Pasted links often have a second "?" where "&" belongs.
const query = new Map(
  [...new URLSearchParams(location.search.replaceAll("?", "&"))].map(([name, value]) => [
    name.toLowerCase(),
    value.trim(),
  ]),
);
const asked =
  query
    .get("condition")
    ?.toLowerCase()
    .replace(/[\s-]+/g, "_") || null;
const rehearsing = Boolean(study.online) && query.has("rehearse");
const person = JSON.stringify([fromLink("prolific_pid"), asked, rehearsing]);
const storageKey = `thumbrule ${study.id} ${person}`;
const unfinishedKey = `thumbrule ${location.pathname} ${person}`; // holds the id of the study begun
let session;

const script = () => study.scripts[session.condition];
const currentScreen = () => (study.online && screenBeforeScript()) || script()[session.step];

/** A placeholder that Prolific has not filled in is no id. */
function fromLink(name) {
  const value = query.get(name) ?? "";
  return value.startsWith("{") ? "" : plainId(value);
}

/** Without what could end a spreadsheet's cell, and start a formula in the next. */
function plainId(text) {
  return text.replace(/[;\s]+/g, " ").trim().slice(0, 100);
}

function randomCode() {
  const letters = "BCDFGHJKLMNPQRSTVWXZ"; // no vowels, so no words; no digits, so no numbers
  const draws = crypto.getRandomValues(new Uint32Array(10));
  return [...draws].map((draw) => letters[draw % letters.length]).join("");
}

function newSession() {
  return {
    code: randomCode(),
    condition: study.online ? null : (asked ?? pick(CONDITIONS)), // online, consent comes first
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

const stored = (key) => withStorage((storage) => storage.getItem(key));

function store() {
  if (rehearsing) return; // so that it can be played again
  withStorage((storage) => {
    storage.setItem(storageKey, JSON.stringify(session));
    if (session.step > 0 && currentScreen().kind !== "end") storage.setItem(unfinishedKey, study.id);
    else storage.removeItem(unfinishedKey);
  });
}

function resume() {
  if (asked !== null && !CONDITIONS.includes(asked)) {
    document.querySelector("main").textContent =
      `This link asks for the condition “${asked}”, which the study does not have. Please tell ` +
      `the person who runs it. Its conditions are: ${CONDITIONS.join(", ")}.`;
    return;
  }
  session = JSON.parse(stored(storageKey)) ?? {
    ...newSession(),
    restarted: stored(unfinishedKey) !== null,
  };
  show("title");
  // A second tab follows the first, so that it cannot overwrite it with older progress.
  addEventListener("storage", ({ key, newValue }) => {
    if (key !== storageKey || !newValue) return;
    session = JSON.parse(newValue);
    draw("title");
  });
  addEventListener("resize", () => document.getElementById("board") && draw());
}

/** Draw the current screen, and put the focus on the element with this id. */
function draw(focusId = document.activeElement.id) {
  const screen = currentScreen();
  const main = document.querySelector("main");
  const scrolled = [...main.querySelectorAll(".scrolls")].map((box) => [
    box.id,
    { left: box.scrollLeft, top: box.scrollTop },
  ]);
  const title = el("h1", { id: "title", tabindex: -1 }, screen.title);
  const notice =
    session.restarted &&
    session.step === 0 &&
    el("p", { class: "wrong" }, "The study has changed since you began, so it starts again.");
  const parts = [title, notice, ...screens[screen.kind](screen)];
  main.replaceChildren(...parts.flat(2).filter(Boolean));
  main.classList.toggle("aided", Boolean(screen.aid));
  document.body.classList.toggle("playing", Boolean(main.querySelector("#board")));
  for (const [id, place] of scrolled) document.getElementById(id)?.scrollTo(place);
  main.querySelectorAll(".scrolls").forEach(signalMore);
  document.querySelector("progress").value = session.step && session.step / (script().length - 1);
  (document.getElementById(focusId) ?? title).focus({ preventScroll: true });
  keepOneTabStop();
}

function show(focusId) {
  draw(focusId);
  store(); // after drawing, since a screen draws its chance values when it first appears
}

function goTo(step) {
  Object.assign(session, { step, current: {} });
  for (const box of document.querySelectorAll(".scrolls")) box.scrollTo(0, 0);
  show("title");
  scrollTo(0, 0);
  if (step === script().length - 1 && !study.online?.experiment && !rehearsing) saveTable();
}

const next = () => goTo(session.step + 1);
const nextButton = () => button("next", "Continue", next, { class: "primary" });

/** The instructions, which are the same in every condition. */
const briefing = (screen) =>
  [
    paragraphs(screen.paragraphs),
    study.facts && textTable(study.facts),
    study.online?.bonus && paragraphs([bonusRule()]),
  ].flat();

screens.text = (screen) => [paragraphs(screen.paragraphs), controls(nextButton())];
screens.rules = (screen) => [briefing(screen), controls(nextButton())];

screens.yesOrNo = ({ asks, column }) => {
  const answer = (value) => () => {
    session.answers[column] = value;
    next();
  };
  const reward = study.online ? "pay" : "completion code";
  return [
    paragraphs([asks, `Your ${reward} is the same either way.`]),
    controls(button("yes", "Yes", answer(true)), button("no", "No", answer(false))),
  ];
};
