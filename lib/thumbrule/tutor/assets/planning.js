// Planning: the cells are a graph's nodes, a world gives each its kind, and a choice is a route.

const START = study.cells.length;
const laws = new Map(study.distributions);

function drawWorld() {
  const kinds = [...study.description];
  for (const group of study.groups) {
    const drawn = group.kinds[drawIndex(group.probabilities)];
    group.nodes.forEach((node, index) => (kinds[node] = drawn[index]));
  }
  return kinds;
}

const parents = range(START + 1).map(() => []);
study.children.forEach((children, node) => children.forEach((child) => parents[child].push(node)));

/** The route after selecting a node: as much of it as leads there, or null if that is unclear. */
function routeTo(node, route) {
  const stops = [START, ...route];
  const from = stops.findLastIndex((stop) => parents[node].includes(stop));
  if (from >= 0) return [...route.slice(0, from), node];
  const before = parents[node].length === 1 && routeTo(parents[node][0], route);
  return before ? [...before, node] : null;
}

const LEVELS = Math.max(...study.places.map(([level]) => level));
const PLACES = Math.max(...study.places.map(([, place]) => place)) + 1;

// Two layouts. x is in columns, which stretch with the page, and y is in pixels. A node's box has
// its left edge, its width and its middle; arrows run from its `exit` to the next one's `entry`.
const rightward = {
  name: "rightward",
  columns: LEVELS + 0.42,
  height: 66 * PLACES,
  box(level, place) {
    const [left, width, y] = [level ? level - 0.3 : 0, level ? 0.72 : 0.42, 66 * (place + 0.5)];
    return { left, width, y, entry: [left, y], exit: [left + width, y] };
  },
  detour: ([x1], [x2], lane) => `L${x1 + 0.24} ${66 * (lane + 0.5)}H${x2 - 0.24}`,
};
const downward = {
  name: "downward",
  columns: PLACES,
  height: 78 * LEVELS + 56,
  box(level, place) {
    const [x, y] = [place + 0.5, 78 * level + 28];
    return { left: x - 0.44, width: 0.88, y, entry: [x, y - 27], exit: [x, y + 27] };
  },
  detour: ([, y1], [, y2], lane) => `L${lane + 0.5} ${y1 + 20}V${y2 - 20}`,
};
// A long, slim graph would run off a phone's edge, and hide the final nodes.
const fitsAcross = 92 * rightward.columns < Math.min(document.documentElement.clientWidth, 640);
const layout = fitsAcross || PLACES > LEVELS ? rightward : downward;
const box = (node) => layout.box(...study.places[node]);

function position(node) {
  const { left, width, y } = box(node);
  const percent = (columns) => `${(100 * columns) / layout.columns}%`;
  return `left:${percent(left)};width:${percent(width)};top:${y}px`;
}

/** An arrow that skips levels takes the nearest free lane, so that it passes behind no node. */
function arrowPath(from, to) {
  const [[first, start], [last, end]] = [study.places[from], study.places[to]];
  const [exit, entry] = [box(from).exit, box(to).entry];
  const taken = study.places.filter(([level]) => first < level && level < last).map(([, p]) => p);
  if (!taken.length) return `M${exit}L${entry}`;
  const lanes = [end, start, ...taken.flatMap((place) => [place - 0.5, place + 0.5])];
  const length = (lane) => Math.abs(lane - start) + Math.abs(lane - end);
  const isFree = (lane) => taken.every((place) => Math.abs(place - lane) > 0.48);
  const lane = lanes.sort((a, b) => length(a) - length(b)).find(isFree);
  return `M${exit}${layout.detour(exit, entry, lane)}L${entry}`;
}

const ARROWS = study.children.flatMap((children, from) =>
  children.map((to) => ({ from, to, d: arrowPath(from, to) })),
);

function board(round, { look, choose, numbered }) {
  const { name, columns, height } = layout;
  const stops = [START, ...round.choice];
  const travels = (from, to) => stops.includes(from) && stops[stops.indexOf(from) + 1] === to;
  const arrows = ARROWS.map(({ from, to, d }) =>
    el("path", { d, class: travels(from, to) && "chosen" }),
  );
  const nodes = range(START)
    .sort(
      (a, b) => study.places[a][0] - study.places[b][0] || study.places[a][1] - study.places[b][1],
    )
    .map((node) => {
      const route = choose && routeTo(node, round.choice);
      const chosen = round.choice.includes(node);
      const onward = study.children[node].map(task.name).join(", ");
      return cellButton(round, node, {
        action: route ? choose(route) : look?.(node),
        shown: round.finished && chosen,
        extra: el("small", { title: task.name(node) }, task.name(node)),
        says: onward && `. Leads to ${onward}`,
        style: position(node),
        chosen,
        numbered,
      });
    });
  return el(
    "div",
    { class: `graph ${name}`, style: `height:${height}px;--columns:${columns}` },
    el("svg", { viewBox: `0 0 ${columns} ${height}`, preserveAspectRatio: "none" }, arrows),
    el("div", { class: "start", style: position(START) }, el("span", {}, study.start)),
    nodes,
  );
}

function drawRound(block) {
  const worlds = {
    warm_up: shuffled(study.description),
    practice: study.description,
    test: session.world,
  };
  const draw = ({ values, probabilities }) => values[drawIndex(probabilities)];
  return { kinds: worlds[block], values: worlds[block].map((kind) => draw(laws.get(kind))) };
}

/** The key nodes are those whose values vary most in this round's world. */
function tableColumns(round) {
  const law = (node) => laws.get(round.kinds[node]);
  const worth = (node) => (round.clicks.includes(node) ? round.values[node] : law(node).mean);
  const widest = Math.max(...range(START).map((node) => law(node).variance));
  return {
    choice: round.choice.map(task.name),
    expected_score: tidy(sum(round.choice.map(worth)) - spent(round)),
    benchmark: study.benchmark,
    key_nodes: range(START)
      .filter((node) => law(node).variance >= widest * (1 - 1e-9))
      .map(task.name),
    world: round.kinds,
  };
}

const task = {
  board,
  drawRound,
  columns: tableColumns,
  demonstrations: (tutor) => study.demonstrations[tutor],
  name: (node) => study.cells[node],
  text: (round, node) => asShown(round.values[node]),
  isComplete: (route) => route.length > 0 && study.children[route.at(-1)].length === 0,
  payoff: (round) => sum(round.choice.map((node) => round.values[node])),
  story: () => "Along the way:",
};
