// The board of a problem that is a graph.

const START = study.cells.length;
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
const [LANE, STEP, LONGEST_WORD] = [56, 62, 16]; // two in pixels, and one in letters

const ruler = document.createElement("canvas").getContext("2d");

/** The pixels that the widest of these texts needs. */
function widthOf(texts, font) {
  ruler.font = `${font} system-ui, sans-serif`;
  return Math.ceil(Math.max(...texts.map((text) => ruler.measureText(text).width)));
}

const wordsOf = (names) => names.flatMap((name) => name.split(" "));
const nameWidth = (names) =>
  8 +
  widthOf(
    wordsOf(names).map((word) => word.slice(0, LONGEST_WORD)),
    "12px",
  );

/** Room for any value of these nodes, so that the board stays still when one is shown. */
function valueWidth(nodes) {
  const widths = nodes.map((node) => {
    const texts = study.model.nodes[node].values.map((value) => shownValue(node, value));
    return widthOf(texts, "bold 15px");
  });
  return 8 + Math.max(...widths);
}

// Two layouts. x is in columns, which stretch with the page, and y is in pixels. A node's box has
// its left edge, its width and its middle; arrows run from its `exit` to the next one's `entry`.
function rightward(boxWidth) {
  const column = Math.max(boxWidth / 0.72, 72);
  const start = nameWidth([study.start]) / column;
  return {
    name: "rightward",
    column,
    columns: LEVELS + start,
    height: LANE * PLACES,
    box(level, place) {
      const [left, width] = level ? [start + level - 0.72, 0.72] : [0, start];
      const y = LANE * (place + 0.5);
      return { left, width, y, entry: [left, y], exit: [left + width, y] };
    },
    detour: ([x1], [x2], lane) => `L${x1 + 0.24} ${LANE * (lane + 0.5)}H${x2 - 0.24}`,
  };
}

function downward(boxWidth) {
  return {
    name: "downward",
    column: Math.max(boxWidth, nameWidth([study.start])) / 0.9,
    columns: PLACES,
    height: STEP * LEVELS + 30,
    box(level, place) {
      const [x, y] = [place + 0.5, level ? STEP * level + 4 : 14];
      const half = level ? 24 : 14; // the start's box is lower
      return { left: x - 0.45, width: 0.9, y, entry: [x, y - half], exit: [x, y + half] };
    },
    detour: ([, y1], [, y2], lane) => `L${lane + 0.5} ${y1 + 12}V${y2 - 12}`,
  };
}

let layouts;

/** Left to right, unless that would run off the edge and top to bottom is narrower. */
function bestLayout() {
  if (!layouts) {
    const boxWidth = Math.max(44, nameWidth(study.cells), valueWidth(range(START)));
    layouts = [rightward(boxWidth), downward(boxWidth)];
  }
  const [across, down] = layouts.map(({ column, columns }) => column * columns);
  return layouts[across <= boardRoom() || across <= down ? 0 : 1];
}

/** The board's width in pixels, as the style sheet will lay it out. */
function boardRoom() {
  const page = document.documentElement.clientWidth;
  const sideways = matchMedia("(max-height: 30rem) and (min-width: 30rem)").matches;
  return sideways ? 0.6 * page - 40 : Math.min(page, 736) - 32;
}

function position(layout, node) {
  const { left, width, y } = layout.box(...study.places[node]);
  const percent = (columns) => `${(100 * columns) / layout.columns}%`;
  return `left:${percent(left)};width:${percent(width)};top:${y}px`;
}

/** An arrow that skips levels takes the nearest free lane, so that it passes behind no node. */
function arrowPath(layout, from, to) {
  const [[first, start], [last, end]] = [study.places[from], study.places[to]];
  const [exit, entry] = [layout.box(first, start).exit, layout.box(last, end).entry];
  const taken = study.places.filter(([level]) => first < level && level < last).map(([, p]) => p);
  if (!taken.length) return `M${exit}L${entry}`;
  const lanes = [end, start, ...taken.flatMap((place) => [place - 0.5, place + 0.5])];
  const length = (lane) => Math.abs(lane - start) + Math.abs(lane - end);
  const isFree = (lane) => taken.every((place) => Math.abs(place - lane) > 0.48);
  const lane = lanes.sort((a, b) => length(a) - length(b)).find(isFree);
  return `M${exit}${layout.detour(exit, entry, lane)}L${entry}`;
}

function edgePaths(layout, route) {
  const stops = [START, ...route];
  const travels = (from, to) => stops.includes(from) && stops[stops.indexOf(from) + 1] === to;
  const arrows = study.children.flatMap((children, from) =>
    children.map((to) =>
      el("path", { d: arrowPath(layout, from, to), class: travels(from, to) && "chosen" }),
    ),
  );
  const ties = range(START)
    .filter(isSignal)
    .map((node) => el("path", { d: arrowPath(layout, study.subjects[node], node), class: "clue" }));
  return [...ties, ...arrows];
}

function graphNode(layout, round, node, { look, choose, numbered }) {
  const route = choose && routeTo(node, round.choice);
  const chosen = round.choice.includes(node);
  const onward = study.children[node].map(task.name).join(", ");
  const cell = cellButton(round, node, {
    action: route ? choose(route) : look?.(node),
    shown: round.finished && chosen,
    extra: [el("small", { title: task.name(node) }, task.name(node)), setMarks(node)],
    says: aboutNode(node) + (onward && `. Leads to ${onward}`),
    style: position(layout, node),
    chosen,
    numbered,
  });
  cell.classList.toggle("clue", isSignal(node));
  return cell;
}

function graphBoard(round, actions) {
  const layout = bestLayout();
  const { name, column, columns, height } = layout;
  const viewBox = `0 0 ${columns} ${height}`;
  const widths = `min-width:${column * columns}px;max-width:${Math.max(column, 190) * columns}px`;
  return el(
    "div",
    { class: `graph ${name}`, style: `height:${height}px;${widths}` },
    el("svg", { viewBox, preserveAspectRatio: "none" }, edgePaths(layout, round.choice)),
    el("div", { class: "start", style: position(layout, START) }, el("span", {}, study.start)),
    study.order.map((node) => graphNode(layout, round, node, actions)),
  );
}
