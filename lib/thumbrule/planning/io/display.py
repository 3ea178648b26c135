"""How problems and strategies show themselves in a notebook."""

from collections.abc import Iterable, Sequence
from html import escape
from textwrap import shorten

import numpy as np

from thumbrule.planning.beliefs import nothing_seen, successors
from thumbrule.planning.io.layout import positions
from thumbrule.planning.problem import Problem
from thumbrule.planning.strategies import PlanningStrategy
from thumbrule.showing import html_of

MAX_ROWS = 24
BOX_WIDTH, BOX_HEIGHT, COLUMN, ROW = 132, 36, 180, 46


def html_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    def line(tag: str, cells: Sequence[str]) -> str:
        return "".join(f'<{tag} style="text-align:left">{escape(cell)}</{tag}>' for cell in cells)

    lines = [line("td", row) for row in rows]
    if len(lines) > MAX_ROWS:
        lines[MAX_ROWS:] = [line("td", [f"and {len(lines) - MAX_ROWS} more"])]
    return f"<table><tr>{'</tr><tr>'.join([line('th', header), *lines])}</tr></table>"


def as_html(content: str) -> str:
    # Jupyter would typeset whatever lies between two dollar signs.
    content = content.replace("$", "<span>$</span>")
    return f'<div class="tex2jax_ignore mathjax_ignore">{content}</div>'


def graph_svg(problem: Problem) -> str:
    """Nodes whose kind is in doubt are orange."""
    at = positions(problem.graph) * (COLUMN, ROW) + 2
    doubtful = {node for group in problem.groups for node in group.nodes}
    shapes = [
        f'<line x1="{at[node, 0] + BOX_WIDTH}" y1="{at[node, 1] + BOX_HEIGHT / 2}" '
        f'x2="{at[child, 0]}" y2="{at[child, 1] + BOX_HEIGHT / 2}" stroke="#8C8C8C"/>'
        for node, children in enumerate(problem.graph.children)
        for child in children
    ]
    labels = zip((*problem.nodes, problem.start), (*problem.description, "start"))
    for node, ((x, y), texts) in enumerate(zip(at, labels)):
        fill = "#FBDCC3" if node in doubtful else "#DCE8F3"
        shapes.append(
            f'<rect x="{x}" y="{y}" width="{BOX_WIDTH}" height="{BOX_HEIGHT}" '
            f'rx="6" fill="{fill}"/>'
        )
        for text, down, colour in zip(texts, (15, 29), ("#111", "#555")):
            label = escape(text if len(text) <= 20 else f"{text[:19]}…").replace("$", "&#36;")
            shapes.append(
                f'<text x="{x + BOX_WIDTH / 2}" y="{y + down}" fill="{colour}">{label}</text>'
            )
    width, height = at.max(axis=0) + (BOX_WIDTH + 2, BOX_HEIGHT + 2)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'font-family="sans-serif" font-size="12" text-anchor="middle">{"".join(shapes)}</svg>'
    )


def _world_rows(problem: Problem) -> Iterable[tuple[str, str, str]]:
    for number, group in enumerate(problem.groups, start=1):
        for p, kinds in sorted(zip(group.probabilities, group.kinds), key=lambda world: -world[0]):
            changes = [
                f"{problem.nodes[node]} is {kind}"
                for node, kind in zip(group.nodes, kinds)
                if kind != problem.description[node]
            ]
            yield str(number), f"{p:.1%}", shorten(", ".join(changes), 160) or "as described"


@html_of.register
def problem_html(problem: Problem) -> str:
    laws = (
        (kind, ", ".join(f"{v:g} ({p:.0%})" for v, p in zip(law.values, law.probabilities)))
        for kind, law in problem.distributions.items()
    )
    limit = "" if problem.max_clicks is None else f", and there are at most {problem.max_clicks}"
    parts = [
        f"<p><b>{escape(problem.name)}</b>. A click costs {problem.click_cost:g}{limit}.</p>",
        graph_svg(problem),
        html_table(("Kind", "Values"), laws),
    ]
    if problem.groups:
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
        rows = ((f"{v:g}", _advice(strategy, {first: v})) for v in after.seen[:, node])
        html += html_table(("If it shows", "Then"), rows)
    return as_html(html)
