// Planning: the cells are a problem's nodes, a world gives each its kind, and a choice is a route.

const isSignal = (node) => study.subjects[node] !== node;
const shownValue = (node, value) => amount(value * study.signs[node], study.units[node]);
const setsOf = (node) => study.sets.filter(({ nodes }) => nodes.includes(node));

function markOf(set) {
  const index = study.sets.indexOf(set);
  return "◆●▲■★▼"[index] ?? `[${index + 1}]`;
}

// Advice may speak of a named set, so its nodes are marked, in every condition.
function setMarks(node) {
  const marks = setsOf(node).map(markOf).join("");
  return marks && el("span", { class: "marks" }, marks);
}

function legend() {
  const entry = (set) => el("span", {}, el("b", {}, markOf(set)), ` ${set.plural}`);
  return study.sets.length > 0 && el("p", { class: "legend" }, study.sets.map(entry));
}

/** For a screen reader. */
function aboutNode(node) {
  const clue = isSignal(node) ? [`A clue to ${task.name(study.subjects[node])}`] : [];
  return [...setsOf(node).map(({ name }) => name), ...clue].map((fact) => `. ${fact}`).join("");
}

/** Practice is in the described world, unless the task itself has a new world in each round. */
function modelFor(block) {
  const described = block === "practice" && !study.newWorldEachRound && study.described;
  return described || study.model;
}

function drawRound(block) {
  const model = modelFor(block);
  const world = block === "test" && !study.newWorldEachRound ? session.world : drawWorld(model);
  return { block, world, values: drawValues(model, world) };
}

/** Of the nodes that can be looked at, those about what varies most from round to round. */
function keyNodes(model, world) {
  const nodes = range(START).filter((node) => task.cost(node) !== null);
  const variances = range(START).map(
    (node) => study.weights[node] ** 2 * varianceOf(model, study.subjects[node], world),
  );
  const widest = Math.max(...nodes.map((node) => variances[node]));
  return nodes.filter((node) => variances[node] >= widest * (1 - 1e-9));
}

function tableColumns(round) {
  const [model, { world, values, clicks, choice }] = [modelFor(round.block), round];
  const seen = clicks.map((node) => [node, values[node]]);
  const worth = (node) => (clicks.includes(node) ? values[node] : meanOf(model, node, world, seen));
  return {
    choice: choice.map(task.name),
    expected_score: tidy(sum(choice.map((n) => study.weights[n] * worth(n))) - spent(round)),
    benchmark: study.benchmark,
    key_nodes: keyNodes(model, study.newWorldEachRound ? null : world).map(task.name),
    world: kindsOf(model, world),
    ...(study.aid && { study_aid: study.aid.rules }),
  };
}

const task = {
  board: (round, actions) => [legend(), (study.table ? tableBoard : graphBoard)(round, actions)],
  drawRound,
  columns: tableColumns,
  demonstrations: (tutor) => study.demonstrations[tutor],
  name: (node) => study.cells[node],
  text: (round, node) => shownValue(node, round.values[node]),
  cost: (node) => study.costs[node],
  isComplete: (route) => route.length > 0 && study.children[route.at(-1)].length === 0,
  payoff: (round) => sum(round.choice.map((node) => study.weights[node] * round.values[node])),
  story: () => study.prompts.sum,
};
