// The quiz on the instructions.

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
  return el("fieldset", {}, el("legend", {}, unbroken(asks)), remark, choices);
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
      briefing(screen),
    ),
    el("form", { onsubmit }, screen.questions.map(quizQuestion), controls(submit)),
  ];
};
