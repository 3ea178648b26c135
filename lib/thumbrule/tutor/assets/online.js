// What a study file adds: consent, a condition in turn, the upload, and the way back to Prolific.

const { consent, experiment, completion, bonus } = study.online;
const AFTERWARD =
  "You can reach us by a message on Prolific: quote the code below. Then return to Prolific, to " +
  "complete the study.";
const RETURN_DELAY_MS = 2500;
let assigning = false;
let delivery; // "sending" or "failed". It is not stored, so a reload tries again.

function screenBeforeScript() {
  if (rehearsing && !asked) return { kind: "rehearsal", title: "Rehearsal" };
  if (session.condition) return null;
  if (session.declined) return { kind: "declined", title: "Thank you" };
  if (session.recruit) return { kind: "assigning", title: "One moment" };
  return { kind: "consent", title: "Before you begin" };
}

const onlineColumns = () => ({
  ...session.recruit,
  assignment: session.assignment,
  outcome: session.failedQuiz ? "failed the quiz" : "finished",
  trial_type: "thumbrule", // a new DataPipe experiment refuses files without this column
});

function bonusRule() {
  const money = (number) => amount(number, `${bonus.currency}{}`);
  const limit = bonus.at_most === null ? "" : `, up to ${money(bonus.at_most)}`;
  return (
    `Your results in the test rounds are added up. You earn a bonus of ${money(bonus.per_point)} ` +
    `for every ${amount(1)} by which that sum is ${study.showsCosts ? "below" : "above"} ` +
    `${asShown(bonus.above)}${limit}.`
  );
}

const returnLink = (href) =>
  href && el("a", { id: "return", class: "button primary", href }, "Return to Prolific");

screens.consent = () => {
  const lacksId = completion.finished && !fromLink("prolific_pid") && !rehearsing;
  const field = el("input", { id: "pid", required: true, pattern: "\\s*[A-Za-z0-9]+\\s*" });
  const onsubmit = (event) => {
    event.preventDefault();
    session.recruit = {
      prolific_pid: fromLink("prolific_pid") || plainId(field.value),
      study_id: fromLink("study_id"),
      session_id: fromLink("session_id"),
      started: new Date().toISOString(),
    };
    show("title");
  };
  const decline = () => {
    session.declined = true;
    show("title");
  };
  const buttons = controls(
    el("button", { id: "agree", class: "primary" }, "I agree to take part"),
    button("decline", "I do not agree", decline),
  );
  return [
    el("div", { class: "consent" }, paragraphs(consent)),
    el("form", { onsubmit }, lacksId && el("label", {}, "Your Prolific ID", field), buttons),
  ];
};

screens.declined = () => {
  const reconsider = () => {
    session.declined = false;
    show("title");
  };
  const giveBack = completion.finished && !completion.no_consent;
  return [
    paragraphs([
      "You have chosen not to take part. Nothing about you has been sent.",
      giveBack && "Please return your submission on Prolific.",
    ]),
    controls(returnLink(completion.no_consent), button("back", "Go back", reconsider)),
  ];
};

async function assignment() {
  if (asked) return { condition: asked, assignment: "link" };
  const atRandom = (why) => ({ condition: pick(CONDITIONS), assignment: `random${why}` });
  if (!experiment || CONDITIONS.length === 1) return atRandom("");
  const { condition: turn, error } = await requestCondition();
  if (Number.isInteger(turn) && CONDITIONS[turn]) {
    return { condition: CONDITIONS[turn], assignment: "in turn" };
  }
  return atRandom(`: ${plainId(error ?? "NO_SUCH_CONDITION")}`);
}

async function assign() {
  assigning = true;
  const assigned = await assignment();
  if (session.condition) return; // another tab was quicker
  Object.assign(session, assigned);
  goTo(0);
}

screens.assigning = () => {
  if (!assigning) assign();
  return [paragraphs(["The study is being set up. This can take a few seconds."])];
};

const completionLink = () => (session.failedQuiz ? completion.failed_quiz : completion.finished);

async function deliver() {
  delivery = "sending";
  const { error } = await upload(fileName(), table());
  delivery = error && "failed";
  session.uploaded ||= !error;
  show("title");
  if (!session.uploaded) saveTable();
  else if (completionLink()) setTimeout(() => location.assign(completionLink()), RETURN_DELAY_MS);
}

// Without storage, leaving now would lose the answers for good.
addEventListener("beforeunload", (event) => {
  if (delivery === "sending" && !stored(storageKey)) event.preventDefault();
});

function retry() {
  deliver();
  draw("title");
}

function deliveryNews(closing) {
  if (rehearsing) return paragraphs(["This was a rehearsal, so nothing was sent."]);
  if (session.uploaded) return paragraphs(["Your answers have been saved."]);
  if (delivery === "sending") {
    return paragraphs(["Saving your answers. Please keep this page open: it can take a minute."]);
  }
  const warning = "Your answers could not be sent. Your pay does not depend on that.";
  return [
    experiment && el("p", { class: "wrong" }, warning),
    ...whereTheFileIs(closing),
    ...paragraphs([completionLink() && AFTERWARD]),
  ];
}

function onlineEnding(closing) {
  if (experiment && !rehearsing && !session.uploaded && !delivery) deliver();
  const waiting = delivery === "sending" && !session.uploaded;
  const giveBack = !waiting && completion.finished && !completionLink();
  return [
    el("div", { id: "delivery", role: "status" }, deliveryNews(closing)),
    paragraphs([giveBack && "Please return your submission on Prolific."]),
    controls(
      !waiting && returnLink(completionLink()),
      delivery === "failed" && !session.uploaded && button("retry", "Try sending again", retry),
      button("save", "Save a copy", saveTable),
    ),
    codeLines("code, should you need to write to us,"),
    !session.uploaded && answersToCopy(),
  ];
}
