// The board of a problem that is a table: a row for each option, in the problem's order.

const nodesOf = (column) => column.cells.filter((node) => node !== null);
const multiplier = (node) => study.weights[node] * (study.showsCosts ? -1 : 1);

function columnHead(column) {
  const nodes = nodesOf(column);
  const weighted = range(START).some((node) => multiplier(node) !== 1);
  const weight = weighted && `× ${amount(multiplier(nodes[0]), "{}")}`;
  const share = 80 / study.table.columns.length;
  return el(
    "th",
    { scope: "col", style: `width:${share}%;min-width:${Math.max(valueWidth(nodes), 34)}px` },
    el("span", {}, column.name),
    el("small", {}, isSignal(nodes[0]) ? "clue" : weight),
  );
}

function optionRow(round, option, { look, choose, numbered }) {
  const cells = study.table.columns.map((column) => column.cells[option]);
  const route = cells.filter((node) => node !== null && !isSignal(node));
  const pressed = { "aria-pressed": String(round.choice[0] === route[0]) };
  const head = button(`option-${option}`, study.table.options[option], choose?.(route), pressed);
  const cell = (node) => {
    const chosen = round.choice.includes(node);
    return cellButton(round, node, {
      action: look?.(node),
      shown: round.finished && chosen,
      extra: setMarks(node),
      says: aboutNode(node),
      chosen,
      numbered,
    });
  };
  const data = cells.map((node) => el("td", {}, node !== null && cell(node)));
  return el("tr", {}, el("th", { scope: "row" }, head), data);
}

/** Where the columns' names would push the table off the screen, they stand upright. */
function tableBoard(round, actions) {
  const { options, columns } = study.table;
  const widths = columns.map((c) => Math.max(nameWidth([c.name]), valueWidth(nodesOf(c)), 34));
  const tight = nameWidth(options) + 12 + sum(widths) + 3 * columns.length > boardRoom();
  return el(
    "table",
    { class: `options ${tight ? "tight" : ""}` },
    el("thead", {}, el("tr", {}, el("td"), columns.map(columnHead))),
    el(
      "tbody",
      {},
      range(options.length).map((option) => optionRow(round, option, actions)),
    ),
  );
}
