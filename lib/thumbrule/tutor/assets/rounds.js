// Rounds of clicking and then choosing, whether played or demonstrated.
//
// A round is its cells' `values`, the cells in `clicks`, and a `choice`. The task's file says what
// those mean: drawRound, demonstrations, board, isComplete, payoff and columns.

let playback;

const tableRows = () => session.rows;
const spent = (round) => round.clicks.length * study.clickCost;
const scoreOf = (round) => tidy(task.payoff(round) - spent(round));
const asShown = (value) => amount(study.showsCosts ? -value : value);

function tally(round, total) {
  const limited = study.clickLimit < study.cells.length ? ` of ${study.clickLimit}` : "";
  const items = [`Looks: ${round.clicks.length}${limited}`];
  if (study.clickCost) items.push(`Paid: ${amount(spent(round))}`);
  if (total !== undefined) items.push(`All rounds: ${asShown(total)}`);
  return el(
    "p",
    { class: "tally" },
    items.map((item) => el("span", {}, item)),
  );
}

function resultText(round) {
  const fee = `, ${study.showsCosts ? "plus" : "less"} ${amount(spent(round))} for looking`;
  const sums = asShown(task.payoff(round)) + (spent(round) ? fee : "");
  return `${task.story(round)} ${sums}. Result: ${asShown(scoreOf(round))}.`;
}

const sayValue = (round, cell) => announce(`${task.name(cell)}: ${task.text(round, cell)}`);

function look(round, cell) {
  round.clicks.push(cell);
  sayValue(round, cell);
  show();
}

function finish(round, { block, number }) {
  round.finished = true;
  session.rows.push({
    condition: session.condition,
    task: study.task,
    block,
    trial: number,
    score: scoreOf(round),
    click_cost: study.clickCost,
    clicks: round.clicks.map((cell) => study.cells[cell]),
    ...task.columns(round),
    values: Object.fromEntries(study.cells.map((name, cell) => [name, round.values[cell]])),
    seconds: (Date.now() - round.started) / 1000,
  });
  announce(resultText(round));
  show("next");
}

/** Each phase's prompt, buttons, and what selecting a part of the board does. */
function phase(round, screen) {
  const change = (changes, focusId) => () => {
    Object.assign(round, changes);
    show(focusId);
  };
  if (round.finished) return { prompt: resultText(round), buttons: [nextButton()] };
  if (round.choosing) {
    const confirm = task.isComplete(round.choice) && (() => finish(round, screen));
    return {
      prompt: study.prompts.choosing,
      choose: (choice) => change({ choice }),
      buttons: [
        button("confirm", "Confirm", confirm, { class: "primary" }),
        button("back", "Look some more", change({ choosing: false, choice: [] }, "choose")),
      ],
    };
  }
  const mayLook = round.clicks.length < study.clickLimit;
  const startChoosing = change({ choosing: true }, "prompt");
  return {
    prompt: mayLook ? study.prompts.look : "You have no looks left.",
    look: (cell) => mayLook && !round.clicks.includes(cell) && (() => look(round, cell)),
    buttons: [button("choose", study.prompts.choose, startChoosing, { class: "primary" })],
  };
}

function playArea(round, { prompt, buttons, ...actions }, total) {
  const message = el(
    "p",
    { id: "prompt", tabindex: -1, class: round.finished && "result" },
    prompt,
  );
  return el(
    "section",
    {},
    el("div", { class: "status" }, tally(round, total), message),
    el("div", { id: "board", class: "scrolls" }, task.board(round, actions)),
    controls(...buttons),
  );
}

screens.trial = (screen) => {
  if (!session.current.values) {
    session.current = {
      ...task.drawRound(screen.block),
      clicks: [],
      choice: [],
      started: Date.now(),
    };
  }
  const round = session.current;
  const tests = session.rows.filter((row) => row.block === "test");
  const total = screen.block === "test" ? sum(tests.map((row) => row.score)) : undefined;
  const area = playArea(round, phase(round, screen), total);
  return [screen.aid ? withAid(screen.aid, area) : area];
};

/** The tutor's round as far as it has been shown: a click per tick, and then the choice. */
function demonstrated(number) {
  const stored = task.demonstrations(session.condition);
  session.order ??= shuffled(range(stored.length));
  const round = stored[session.order[number - 1]];
  const ticks = (session.current.ticks ??= 0);
  const finished = ticks > round.clicks.length;
  return {
    ...round,
    clicks: round.clicks.slice(0, ticks),
    choice: finished ? round.choice : [],
    finished,
  };
}

function tick(number) {
  session.current.ticks += 1;
  const round = demonstrated(number);
  if (round.finished) announce(resultText(round));
  else sayValue(round, round.clicks.at(-1));
  show();
  document.querySelector(".latest")?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

screens.demonstration = ({ number }) => {
  const round = demonstrated(number);
  const step = session.step;
  clearTimeout(playback);
  if (!round.finished) {
    playback = setTimeout(() => session.step === step && tick(number), study.clickDelay);
  }
  const replay = () => {
    session.current.ticks = 0;
    show();
  };
  const buttons = [
    button("next", "Continue", round.finished && next, { class: "primary" }),
    button("replay", "Replay", round.finished && replay),
  ];
  const prompt = round.finished ? resultText(round) : "The tutor is looking…";
  return [playArea(round, { prompt, buttons, numbered: true })];
};

/** A cell of either task's board. `extra` is shown above the value. */
function cellButton(round, cell, { action, shown, chosen, numbered, extra, says = "", style }) {
  const turn = round.clicks.indexOf(cell);
  const text = turn >= 0 || shown ? task.text(round, cell) : "";
  const latest = numbered && !round.finished && turn >= 0 && turn === round.clicks.length - 1;
  const looks = { cell: true, seen: turn >= 0, chosen, latest, loss: text.startsWith("−") };
  const content = [
    extra,
    el("b", {}, text || "?"),
    numbered && turn >= 0 && el("span", { class: "turn" }, String(turn + 1)),
  ];
  return button(`cell-${cell}`, content, action, {
    class: Object.keys(looks)
      .filter((name) => looks[name])
      .join(" "),
    "aria-label": `${task.name(cell)}: ${text || "hidden"}${chosen ? ", chosen" : ""}${says}`,
    style,
  });
}
