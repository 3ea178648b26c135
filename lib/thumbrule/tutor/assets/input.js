// Slips of the hand, arrow keys, and boxes that scroll.

// The second half of a double click, or a held key, would press whatever button comes next.
addEventListener(
  "click",
  (event) => {
    if (event.detail < 2 || !event.target.closest("button")) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);
addEventListener("keydown", (event) => {
  if (event.repeat && ["Enter", " "].includes(event.key)) event.preventDefault();
});

const activeButtons = () => [...document.querySelectorAll("#board button:not([aria-disabled])")];

/** Tab enters and leaves the board in one press. Within it, the arrow keys move. */
function keepOneTabStop() {
  const focused = document.activeElement;
  const stop = focused.matches("#board button") ? focused : activeButtons()[0];
  for (const cell of document.querySelectorAll("#board button")) {
    cell.tabIndex = cell === stop ? 0 : -1;
  }
}

function centre(element) {
  const { left, top, width, height } = element.getBoundingClientRect();
  return [left + width / 2, top + height / 2];
}

/** The next active button in reading order, so that one pair of keys reaches them all. */
function following(from, sign) {
  const side = sign > 0 ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
  const beyond = activeButtons().filter((other) => from.compareDocumentPosition(other) & side);
  return beyond.at(sign > 0 ? 0 : -1);
}

/** The closest active button on one side, preferring those straight ahead. */
function nearest(from, axis, sign) {
  const offset = (other, along) => centre(other)[along] - centre(from)[along];
  const distance = (other) => Math.abs(offset(other, axis)) + 4 * Math.abs(offset(other, 1 - axis));
  const ahead = activeButtons().filter((other) => sign * offset(other, axis) > 1);
  return ahead.sort((a, b) => distance(a) - distance(b))[0];
}

const MOVES = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [1, -1], ArrowDown: [1, 1] };

function moveFocus(event) {
  const from = event.target;
  if (!Object.hasOwn(MOVES, event.key) || !from.matches("button")) return;
  event.preventDefault();
  const [axis, sign] = MOVES[event.key];
  const readingAxis = from.closest(".downward") ? 1 : 0;
  (axis === readingAxis ? following(from, sign) : nearest(from, axis, sign))?.focus();
  keepOneTabStop();
}

/** Phones show no scroll bars, so a box says when there is more in it. */
function signalMore(box) {
  const toTheRight = box.scrollWidth - box.clientWidth - box.scrollLeft > 6;
  const below = box.scrollHeight - box.clientHeight - box.scrollTop > 10;
  const arrows = [toTheRight && "→", below && "↓"].filter(Boolean);
  const sign = `scroll ${arrows.join(" ")}${box.dataset.also ?? ""}`;
  box.nextElementSibling.textContent = arrows.length ? sign : "";
}

function pane(id, attributes, ...content) {
  const onscroll = ({ target }) => target.isConnected && signalMore(target);
  const box = el("div", { id, class: "scrolls", onscroll, ...attributes }, ...content);
  return el("div", { class: `pane ${id}` }, box, el("span", { class: "more", "aria-hidden": true }));
}

function showDialog(heading, content) {
  const close = button("close", "Close", () => dialog.close(), { class: "primary" });
  const title = el("h2", {}, heading);
  const box = pane("reading", { tabindex: -1, autofocus: true }, title, content);
  const dialog = el("dialog", { onclose: () => dialog.remove() }, box, controls(close));
  document.body.append(dialog);
  dialog.showModal();
  signalMore(box.firstChild);
}
