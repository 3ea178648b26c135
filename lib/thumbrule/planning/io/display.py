"""How problems and strategies show themselves in a notebook."""

import io
from base64 import b64encode
from collections.abc import Iterable, Sequence
from html import escape
from textwrap import shorten

import numpy as np

from thumbrule.extras import MissingExtraError
from thumbrule.planning.beliefs import nothing_seen, successors
from thumbrule.planning.distributions import Z_90, Component, Distribution
from thumbrule.planning.problem import NEVER, Problem
from thumbrule.planning.strategies import PlanningStrategy
from thumbrule.showing import html_of

MAX_ROWS = 24


def html_table(header: Sequence[str], rows: Iterable[Sequence[str]], most: int = MAX_ROWS) -> str:
    def line(tag: str, cells: Sequence[str]) -> str:
        return "".join(f'<{tag} style="text-align:left">{escape(cell)}</{tag}>' for cell in cells)

    lines = [line("td", row) for row in rows]
    if len(lines) > most:
        lines[most:] = [line("td", [f"and {len(lines) - most} more"])]
    return f"<table><tr>{'</tr><tr>'.join([line('th', header), *lines])}</tr></table>"


def as_html(content: str) -> str:
    # Jupyter would typeset whatever lies between two dollar signs.
    content = content.replace("$", "<span>$</span>")
    return f'<div class="tex2jax_ignore mathjax_ignore">{content}</div>'


def _board_image(problem: Problem) -> str:
    """An image, since an untrusted notebook drops the tags of a drawing and keeps its text."""
    from thumbrule.planning.io.board_figure import (
        BLUE_FILL,
        ORANGE_FILL,
        BoardPicture,
        Mark,
        boards_figure,
    )

    doubtful = {node for group in problem.groups for node in group.nodes}
    marks = {
        node: Mark(_about(problem, node), fill=ORANGE_FILL if node in doubtful else BLUE_FILL)
        for node in range(len(problem.nodes))
    }
    figure, png = boards_figure([BoardPicture(problem, marks)]), io.BytesIO()
    figure.savefig(png, format="png", dpi=130, metadata={"Software": None})
    source = f"data:image/png;base64,{b64encode(png.getvalue()).decode()}"
    style = f"width:{figure.get_figwidth() * 100:.0f}px;max-width:100%"
    return f'<img src="{source}" style="{style}" alt="The board of {escape(problem.name)}">'


def _about(problem: Problem, node: int) -> str:
    cost, kind = problem.model.cost[node], problem.description[node]
    text = f"noise: {kind}" if problem.nodes[node] in problem.signals else kind
    if cost == problem.click_cost:
        return text
    return f"{text}; {'never seen' if cost == NEVER else f'costs {cost:g}'}"


def _percent(chance: float) -> str:
    return f"{float(f'{100 * chance:.3g}'):g}%"


def _law(law: Distribution) -> str:
    def component(part: Component) -> str:
        if not part.is_bell:
            return f"{part.centre:.10g}"
        if part.below == part.above:
            return f"normal, mean {part.centre:.6g}, sd {part.below:.6g}"
        low, high = part.centre - Z_90 * part.below, part.centre + Z_90 * part.above
        return f"low {low:.6g}, typical {part.centre:.6g}, high {high:.6g}"

    parts = [(component(part), p) for part, p in law.components()]
    return ", ".join(text if p == 1 else f"{text} ({_percent(p)})" for text, p in parts)


def _world_rows(problem: Problem) -> Iterable[tuple[str, str, str]]:
    for number, group in enumerate(problem.groups, start=1):
        for p, kinds in sorted(zip(group.probabilities, group.kinds), key=lambda world: -world[0]):
            changes = [
                f"{problem.nodes[node]} is {kind}"
                for node, kind in zip(group.nodes, kinds)
                if kind != problem.description[node]
            ]
            yield str(number), _percent(p), shorten(", ".join(changes), 160) or "as described"


@html_of.register
def problem_html(problem: Problem) -> str:
    described = dict.fromkeys(problem.description if problem.doubts else problem.distributions)
    laws = ((kind, _law(problem.distributions[kind])) for kind in described)
    limit = "" if problem.max_clicks is None else f", and there are at most {problem.max_clicks}"
    unless = " unless the board says otherwise" if problem.click_costs else ""
    cost = f"A click costs {problem.click_cost:g}{unless}{limit}."
    try:
        board = _board_image(problem)
    except MissingExtraError as error:
        board = f"<p>The board is not drawn. {escape(str(error))}</p>"
    parts = [
        f"<p><b>{escape(problem.name)}</b>. {cost}</p>",
        board,
        html_table(("Kind", "Values"), laws),
    ]
    if problem.table and problem.weights:
        cells = ((c.name, next(filter(None, c.cells))) for c in problem.table.columns)
        weights = (
            (a, f"{problem.weights.get(n, 1):g}") for a, n in cells if n not in problem.signals
        )
        parts.append(html_table(("Attribute", "Weight"), weights))
    parts += [f"<p>{escape(line)}</p>" for line in problem.assumptions]
    if problem.doubts:
        parts.append("<p>The orange nodes may not be as described.</p>")
    elif problem.groups:
        parts.append("<p>The orange nodes may not be as described. Groups are independent.</p>")
        parts.append(html_table(("Group", "Probability", "World"), _world_rows(problem)))
    return as_html("".join(parts))


def _advice(strategy: PlanningStrategy, seen: dict[str, float]) -> str:
    actions = strategy.permitted(seen)
    if actions == [None]:
        return f"stop, and take {', '.join(strategy.route(seen))}"
    return f"click {actions[0]}" if len(actions) == 1 else "choose at random"


@html_of.register
def strategy_html(strategy: PlanningStrategy) -> str:
    problem, actions = strategy.problem, strategy.permitted({})
    html = f"<p><b>{escape(repr(strategy)[1:-1])}</b>. First: {escape(_advice(strategy, {}))}.</p>"
    if len(actions) == 1 and (first := actions[0]) is not None:
        node = problem.nodes.index(first)
        after = successors(problem.model, nothing_seen(problem), np.array([0]), np.array([node]))
        values = after.seen[:: -(-len(after.seen) // 12), node] / problem.node_weights[node]
        rows = ((f"{v:g}", _advice(strategy, {first: v})) for v in np.sort(values))
        html += html_table(("If it shows", "Then"), rows)
    return as_html(html)
