// Risky choice: the cells are the events' probabilities and then each gamble's payoffs. A world is
// a description with a true law of payoffs, and a choice is a list of one gamble.

const { events, gambles } = study;
const payoffCell = (gamble, event) => events * (1 + gamble) + event;

function drawWorld() {
  const benchmark = pick(range(study.benchmarks.length));
  return { benchmark, law: pick(study.benchmarks[benchmark].truths) };
}

const benchmark = () => study.benchmarks[session.world.benchmark];

function drawRound(block) {
  const law = { warm_up: study.warmUpLaw, practice: benchmark().counts, test: session.world.law }[
    block
  ];
  const probabilities = pick(study.probabilities);
  const payoffs = range(events * gambles).map(() => Math.round(drawPayoff(law)));
  return { values: [...probabilities, ...payoffs], event: drawIndex(probabilities) };
}

function board(round, { look, choose, numbered }) {
  const [chosen] = round.choice;
  const cell = (index, options) =>
    el("td", {}, cellButton(round, index, { action: look?.(index), numbered, ...options }));
  const heads = range(gambles).map((gamble) => {
    const attributes = {
      "aria-label": `Gamble ${gamble + 1}`,
      "aria-pressed": String(gamble === chosen),
    };
    const head = button(`gamble-${gamble}`, String(gamble + 1), choose?.([gamble]), attributes);
    return el("th", { scope: "col" }, head);
  });
  const rows = range(events).map((event) => {
    const payoffs = range(gambles).map((gamble) => {
      const shown = round.finished && gamble === chosen && event === round.event;
      return cell(payoffCell(gamble, event), {
        shown,
        chosen: round.finished ? shown : gamble === chosen,
      });
    });
    return el("tr", {}, el("th", { scope: "row" }, String(event + 1)), cell(event), payoffs);
  });
  return el(
    "table",
    { class: "gambles" },
    el(
      "tr",
      {},
      el("th", { rowspan: 2, class: "row" }, "Row"),
      el("th", { rowspan: 2 }, "Chance"),
      el("th", { colspan: gambles }, "Payoff of gamble"),
    ),
    el("tr", {}, heads),
    rows,
  );
}

function tableColumns(round) {
  const [gamble] = round.choice;
  const weighted = range(events).map(
    (event) => round.values[event] * round.values[payoffCell(gamble, event)],
  );
  return {
    choice: [`g${gamble + 1}`],
    event: round.event + 1,
    expected_score: tidy(sum(weighted) - spent(round)),
    key_nodes: study.cells.slice(0, events),
    description: benchmark().counts,
    world: session.world.law,
  };
}

const task = {
  board,
  drawRound,
  columns: tableColumns,
  demonstrations: (tutor) => benchmark().demonstrations[tutor],
  name: (cell) =>
    cell < events
      ? `Chance of row ${cell + 1}`
      : `Gamble ${Math.floor(cell / events)}, row ${(cell % events) + 1}`,
  text: (round, cell) =>
    cell < events ? amount(100 * round.values[cell], "{}%") : amount(round.values[cell], "{}"),
  cost: () => study.clickCost,
  startChoosing: () => document.getElementById("board").scrollTo(0, 0), // the numbers are on top
  isComplete: (choice) => choice.length === 1,
  payoff: (round) => round.values[payoffCell(round.choice[0], round.event)],
  story: (round) => `Row ${round.event + 1} came up, so gamble ${round.choice[0] + 1} pays`,
};
