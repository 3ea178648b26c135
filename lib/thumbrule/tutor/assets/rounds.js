// Rounds of clicking and then choosing, whether played or demonstrated.
//
// A round is its cells' `values`, the cells in `clicks`, and a `choice`. The task's file says what
// those mean: drawRound, demonstrations, board, isComplete, payoff and columns.

const LONGEST_PAUSE = 120; // seconds between two actions; whoever takes longer is away
const REQUIRED_COLUMNS = ["condition", "trial", "score"];
let playback;
let lastAction = Date.now();

const tableRows = () => session.rows;
const spent = (round) => sum(round.clicks.map(task.cost));
const scoreOf = (round) => tidy(task.payoff(round) - spent(round));
const asShown = (points) => amount(study.showsCosts ? -points : points);
const testTotal = () => sum(session.rows.filter((r) => r.block === "test").map((r) => r.score));
const CLICKABLE = study.cells.filter((_, cell) => task.cost(cell) !== null).length;

/** Add the time since the last action to the round in play. */
function countTime() {
  const round = session?.current;
  const pause = Math.min((Date.now() - lastAction) / 1000, LONGEST_PAUSE);
  if (round?.values && !round.finished) round.seconds += Math.max(pause, 0);
  lastAction = Date.now();
}

document.addEventListener("visibilitychange", () => {
  if (document.hidden && session?.current.values) {
    countTime();
    store();
  }
  lastAction = Date.now();
});

function showRules() {
  const [rules] = script();
  showDialog(rules.title, briefing(rules));
}

function tally(round, total) {
  const limited = study.clickLimit < CLICKABLE ? ` of ${study.clickLimit}` : "";
  const items = [`Looks: ${round.clicks.length}${limited}`];
  if (study.clickCost !== 0) items.push(`Paid: ${amount(spent(round))}`);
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
  countTime();
  round.clicks.push(cell);
  sayValue(round, cell);
  show();
}

function finish(round, { block, number }) {
  countTime();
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
    seconds: tidy(round.seconds),
  });
  announce(resultText(round));
  show("next");
}

/** Each phase's prompt, buttons, and what selecting a part of the board does. */
function phase(round, screen) {
  const change = (changes, focusId) => () => {
    countTime();
    Object.assign(round, changes);
    show(focusId);
    if (changes.choosing) task.startChoosing?.();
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
  const isOpen = (cell) => task.cost(cell) !== null && !round.clicks.includes(cell);
  const startChoosing = change({ choosing: true }, "prompt");
  return {
    prompt: mayLook ? study.prompts.look : "You have no looks left.",
    look: (cell) => mayLook && isOpen(cell) && (() => look(round, cell)),
    buttons: [button("choose", study.prompts.choose, startChoosing, { class: "primary" })],
  };
}

/** The parts of a round's screen. Each has a place of its own, so that none covers another. */
function playArea(round, { prompt, buttons, ...actions }, total) {
  const message = el(
    "p",
    { id: "prompt", tabindex: -1, class: round.finished && "result" },
    unbroken(prompt),
  );
  return [
    button("rules", "Rules", showRules),
    el("div", { class: "status" }, tally(round, total), message),
    pane("board", { onkeydown: moveFocus }, task.board(round, actions)),
    controls(...buttons),
  ];
}

screens.trial = (screen) => {
  if (!session.current.values) {
    session.current = { ...task.drawRound(screen.block), clicks: [], choice: [], seconds: 0 };
    lastAction = Date.now();
  }
  const round = session.current;
  const total = screen.block === "test" ? testTotal() : undefined;
  return [screen.aid && aidPane(screen.aid), ...playArea(round, phase(round, screen), total)];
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
  return playArea(round, { prompt, buttons, numbered: true });
};

/** A cell of either task's board. `extra` is shown above the value. */
function cellButton(round, cell, { action, shown, chosen, numbered, extra, says = "", style }) {
  const [turn, cost] = [round.clicks.indexOf(cell), task.cost(cell)];
  const text = turn >= 0 || shown ? task.text(round, cell) : "";
  const latest = numbered && !round.finished && turn >= 0 && turn === round.clicks.length - 1;
  const locked = cost === null;
  const looks = { cell: true, seen: turn >= 0, chosen, latest, locked, loss: text.startsWith("−") };
  const price = !text && !locked && study.clickCost === null && amount(cost);
  const content = [
    extra,
    el("b", {}, text || (locked ? "–" : "?"), price && el("i", {}, `pay ${price}`)),
    numbered && turn >= 0 && el("span", { class: "turn" }, String(turn + 1)),
  ];
  const state = [text || "hidden", locked && "can't be looked at", price && `a look costs ${price}`];
  const label = [...state, chosen && "chosen"].filter(Boolean).join(", ");
  return button(`cell-${cell}`, content.flat(), action, {
    class: Object.keys(looks)
      .filter((name) => looks[name])
      .join(" "),
    "aria-label": `${task.name(cell)}: ${label}${says}`,
    style,
  });
}
