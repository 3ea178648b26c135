// The last screen, and the participant's table.

const fileName = () => `${session.code}.csv`;
const saveTable = () => download(fileName(), table());

function table() {
  const { code, answers } = session;
  const everyRow = { ...answers, ...(study.online && onlineColumns()), format: study.format };
  return csv(tableRows().map((row) => ({ participant: code, ...row, ...everyRow })));
}

const codeLines = (name) => [el("p", {}, `Your ${name} is`), el("p", { id: "code" }, session.code)];

const whereTheFileIs = (closing) =>
  paragraphs([`Your answers are in the file ${fileName()}, among your downloads.`, closing]);

const answersToCopy = () =>
  el(
    "details",
    {},
    el("summary", {}, "No file? Copy your answers from here"),
    el("textarea", { readonly: true, rows: 6, "aria-label": "Your answers" }, table()),
  );

function startAgain() {
  saveTable(); // once more, so that clearing it from the browser loses nothing
  session = newSession();
  goTo(0);
}

/** On the web, this would give anyone who failed the quiz a fresh try. */
function nextParticipant() {
  const inLab = query.has("lab") || !location.protocol.startsWith("http");
  if (!inLab || fromLink("prolific_pid")) return null;
  return el(
    "details",
    {},
    el("summary", {}, "For the experimenter"),
    controls(button("again", "Start the next participant", startAgain)),
  );
}

const offlineEnding = (closing) => [
  codeLines("completion code"),
  whereTheFileIs(closing),
  controls(button("save", "Save the file again", saveTable, { class: "primary" })),
  answersToCopy(),
  nextParticipant(),
];

screens.end = ({ closing }) => [
  session.failedQuiz && el("p", {}, "The quiz was not passed, so the study ends here."),
  ...(study.online ? onlineEnding(closing) : offlineEnding(closing)),
];
