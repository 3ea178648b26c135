// The chances of a planning problem, from the library's model. Values are as they were typed.
//
// A world is an index for each group of kinds. Each further group is a node with its signals, and
// its index says which value that node has.

const dot = (a, b) => sum(a.map((x, index) => x * b[index]));

function drawWorld(model = study.model) {
  return model.groups.slice(0, model.kindGroups).map(({ prior }) => drawIndex(prior));
}

/** The chance of each of a group's indices: in a world or, with null, over all worlds. */
function groupChances(model, group, world) {
  const { prior, parent, link } = model.groups[group];
  if (!world) return prior;
  if (group < model.kindGroups) return prior.map((_, index) => Number(index === world[group]));
  return parent ? link[world[parent]] : prior;
}

function drawValues(model, world) {
  const drawn = model.groups.map((_, group) => drawIndex(groupChances(model, group, world)));
  return model.nodes.map(({ group, values, pmf }) => values[drawIndex(pmf[drawn[group]])]);
}

/** The chance of each of a node's values, given some (node, value) pairs that were seen. */
function valueChances(model, node, world, seen = []) {
  const { group, values, pmf } = model.nodes[node];
  let weights = groupChances(model, group, world);
  for (const [other, value] of seen) {
    const clue = model.nodes[other];
    if (clue.group !== group) continue;
    weights = weights.map((weight, index) => weight * clue.pmf[index][clue.values.indexOf(value)]);
  }
  const likelihoods = (k) => pmf.map((row) => row[k]);
  return values.map((_, k) => dot(weights, likelihoods(k)) / sum(weights));
}

function meanOf(model, node, world, seen) {
  return dot(valueChances(model, node, world, seen), model.nodes[node].values);
}

function varianceOf(model, node, world) {
  const mean = meanOf(model, node, world);
  const squares = model.nodes[node].values.map((value) => (value - mean) ** 2);
  return dot(valueChances(model, node, world), squares);
}

function kindsOf(model, world) {
  const kinds = [...study.description];
  for (let group = 1; group < model.kindGroups; group++) {
    const { nodes, kinds: byWorld } = study.groups[group - 1];
    nodes.forEach((node, index) => (kinds[node] = byWorld[world[group]][index]));
  }
  return kinds;
}
