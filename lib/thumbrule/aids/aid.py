"""A decision aid: a card that a person can follow, with what it earns and what it takes."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from html import escape
from math import floor, log10
from pathlib import Path
from textwrap import fill
from typing import TYPE_CHECKING, Any

import numpy as np

from thumbrule.aids.aid_file import card_from_json, read_card, write_card
from thumbrule.aids.cards.board import Board
from thumbrule.aids.cards.imitation import Imitation
from thumbrule.aids.cards.language import Card
from thumbrule.aids.cards.playing import SLIP_RATE, CardPolicy, Playtest
from thumbrule.aids.cards.program import CardCompiler
from thumbrule.aids.search.ladder import EPISODES, find_ladder
from thumbrule.aids.search.pieces import Pieces
from thumbrule.aids.wording.card_chart import ChartBox, chart
from thumbrule.aids.wording.card_formula import formula
from thumbrule.aids.wording.card_text import Writer
from thumbrule.aids.wording.english import aligned
from thumbrule.errors import InputError
from thumbrule.planning.io.display import as_html, html_table
from thumbrule.planning.policy import Policy
from thumbrule.planning.problem import Problem
from thumbrule.planning.scoring import Score, score
from thumbrule.planning.simulation import simulate
from thumbrule.planning.strategies import PlanningStrategy
from thumbrule.planning.yardstick import Yardstick

if TYPE_CHECKING:
    from matplotlib.figure import Figure

POOR_SHARE = 0.9  # of what the best strategy found gains
SHOWN_EPISODES = 256  # from which the search learns which nodes matter


class Setting:
    """What the rungs of one ladder share: the problem as it is believed, and whose aid it is."""

    def __init__(self, problem: Problem, source: Policy | None = None, seed: int = 0) -> None:
        self.problem = source.believed if isinstance(source, PlanningStrategy) else problem
        self.trusts = self.problem != problem
        self.source, self.seed, self.board = source, seed, Board(self.problem)
        self.compiler, self.writer = CardCompiler(self.board), Writer(self.board)
        self.yardstick = Yardstick(self.problem, source)

    @cached_property
    def arena(self) -> Playtest:
        return Playtest(self.board, 2 * EPISODES, self.seed + 2)

    @cached_property
    def imitation(self) -> Imitation | None:
        return Imitation(self.source, self.problem, self.seed) if self.source else None

    @cached_property
    def source_score(self) -> float | None:
        if self.source is self.yardstick.strategy:
            return self.yardstick.best_found
        return score(self.source, self.problem, seed=self.seed).mean if self.source else None


class Aid(CardPolicy):
    """Instructions, and the policy of someone who follows them. `thumbrule.explain` makes one.

    Attributes
    ----------
    card : str
        All that a reader needs, apart from `table`.
    table : list of list of str
        Its header and its rows, or nothing.
    steps, notes : list of str
        The card's steps for looking, and its closing lines.
    choice : str
        The card's last step: what to take.
    formula : str
        The looking, in temporal logic.
    alternatives : list of Aid
        The ladder, from the simplest to the best. This aid is one of its rungs.

    Examples
    --------
    >>> import thumbrule
    >>> aid = thumbrule.explain(thumbrule.discover(thumbrule.load("increasing")))
    >>> len(aid.steps), aid.share > 0.97
    (1, True)
    """

    def __init__(self, rules: Card, setting: Setting) -> None:
        super().__init__(rules, setting.compiler)
        self.rules, self.setting, self.alternatives = rules, setting, [self]
        text = setting.writer(rules, self.permitted({})[0] or "")
        if text is None:
            raise InputError("An aid has one table: of counts, or of one long order of options.")
        self.steps, self.choice, self.notes = list(text.steps), text.choice, list(text.notes)
        self.card, self.table = str(text), [list(row) for row in text.table]
        self.formula, self.words = formula(rules), text.words

    def allowed_clicks(self, seen: Mapping[str, float]) -> list[str | None]:
        """What the card says to do next.

        Parameters
        ----------
        seen : mapping of str to float
            The values seen so far, by node.

        Returns
        -------
        list
            One entry: a node's name, or None to stop.

        Examples
        --------
        >>> import thumbrule
        >>> aid = thumbrule.explain(thumbrule.discover(thumbrule.load("increasing")))
        >>> aid.allowed_clicks({}), aid.allowed_clicks({"A3": 48})
        (['A3'], [None])
        """
        return self.permitted(seen)

    def save(self, path: str | Path) -> None:
        """Write a short YAML file that can be edited, for `thumbrule.load_aid`.

        Parameters
        ----------
        path : str or Path
            It may replace an earlier aid, and no other file.

        Examples
        --------
        >>> import thumbrule
        >>> thumbrule.explain(thumbrule.discover(thumbrule.load("mortgage"))).save("aid.yaml")
        """
        write_card(Path(path).expanduser(), self.rules, self.setting.board)

    def figure(self, part: str = "both") -> Figure:
        """The steps on the board, and as a flowchart.

        Parameters
        ----------
        part : {"both", "board", "flowchart"}

        Returns
        -------
        matplotlib.figure.Figure

        Examples
        --------
        >>> import thumbrule
        >>> aid = thumbrule.explain(thumbrule.discover(thumbrule.load("mortgage")))
        >>> aid.figure("flowchart").savefig("flowchart.pdf")
        """
        from thumbrule.aids.figures import aid_figure

        looks = [self.setting.board.of_step(step) for step in self.rules.steps]
        ordered = [not step.leader for step in self.rules.steps]
        text = self.card, self.notes, self.table
        return aid_figure(self.problem, looks, ordered, self.flowchart, *text, part)

    @property
    def flowchart(self) -> list[ChartBox]:
        """The same procedure as numbered boxes. `notes` and `table` go with it."""
        return chart(self.setting.writer, self.rules)

    @cached_property
    def _score(self) -> Score:
        return score(self, self.problem)

    @property
    def score(self) -> float:
        """What a flawless reader earns on average."""
        return self._score.mean

    @property
    def se(self) -> float:
        """The standard error of `score`: 0 if it is exact."""
        return self._score.se

    @property
    def optimal(self) -> float | None:
        """None where the exact solver doesn't fit."""
        return self.setting.yardstick.optimal

    @property
    def bound(self) -> float:
        """A score that no strategy beats: the optimum, where that is known."""
        return self.setting.yardstick.bound

    @property
    def share(self) -> float:
        """Of what looking can gain, up to `bound`. Without `optimal`, it is at least this."""
        return self.setting.yardstick.share(self.score)

    @cached_property
    def _by_hand(self) -> tuple[float, float]:
        arena = self.setting.arena
        flawless, slipping = (arena.play(self._program, slip_rate=r) for r in (0, SLIP_RATE))
        return float(flawless.operations[0]), float(slipping.score[0] - flawless.score[0])

    @property
    def operations(self) -> float:
        """The reads, comparisons, additions and products of an average round."""
        return self._by_hand[0]

    @property
    def slipping_score(self) -> float:
        """What a reader earns who slips on 1% of operations. That rate is an assumption."""
        return self.score + self._by_hand[1]

    @property
    def slipping_share(self) -> float:
        return self.setting.yardstick.share(self.slipping_score)

    @property
    def strategy_score(self) -> float | None:
        """What the explained strategy earns. None for an aid from a file."""
        return self.setting.source_score

    @cached_property
    def agreement(self) -> float | None:
        """The share of the explained strategy's decisions in which the card does the same."""
        imitation = self.setting.imitation
        return float(imitation.agreement(self._program)[0].round(9)) if imitation else None

    @property
    def verdict(self) -> str:
        """Its score in context."""
        yardstick = self.setting.yardstick
        size = self.setting.board.spreads.max() or 1
        number = f"{{:z.{max(2, 2 - floor(log10(size)))}f}}".format
        earns = number(self.score) + (f" ± {number(self.se)}" if self.se else "")
        premise = " if the description is true" if self.setting.trusts else ""
        ceiling, least = f"The optimum is {number(self.bound)}", ""
        if self.optimal is None:
            ceiling, least = f"No strategy can earn more than {number(self.bound)}", "at least "
        lines = [
            f"Following this earns {earns} on average{premise}. {ceiling}, and choosing without a "
            f"look earns {number(yardstick.floor)}. So it gets {least}{self.share:.1%} of what "
            "looking can gain.",
            f"A round takes about {self.operations:.0f} reads, comparisons and sums. Assuming a "
            f"slip in {SLIP_RATE:.0%} of them, which is no measurement of people, it earns "
            f"{number(self.slipping_score)} ({least}{self.slipping_share:.1%}).",
        ]
        if self.strategy_score is not None:
            lines.append(
                f"The strategy itself earns {number(self.strategy_score)}, and the two agree on "
                f"{self.agreement:.0%} of its decisions."
            )
        if (share := yardstick.share(self.score, yardstick.best_found)) < POOR_SHARE:
            lines.append(
                f"This aid is poor: it gains {share:.0%} of what the best strategy found does."
            )
        return " ".join([*lines, *self.problem.assumptions])

    def summary(self) -> dict[str, Any]:
        """What `thumbrule aid --json` prints."""
        keys = (
            "card table steps choice notes formula score se optimal bound share operations words "
            "slipping_score slipping_share strategy_score agreement verdict"
        )
        return {"name": self.problem.name} | {key: getattr(self, key) for key in keys.split()}

    def __str__(self) -> str:
        lines = (fill(line, 88, subsequent_indent="   ") for line in self.card.splitlines())
        parts = self.problem.name, "\n".join(lines), aligned(self.table), fill(self.verdict, 88)
        return "\n\n".join(filter(None, parts))

    __repr__ = __str__

    def _repr_html_(self) -> str:
        steps = "".join(f"<li>{escape(line)}</li>" for line in [*self.steps, self.choice])
        notes = "".join(f"<p>{escape(note)}</p>" for note in self.notes)
        table = html_table(self.table[0], self.table[1:], len(self.table)) if self.table else ""
        return as_html(
            f"<p><b>{escape(self.problem.name)}</b></p><ol>{steps}</ol>{notes}{table}"
            f"<p><i>{escape(self.verdict)}</i></p>"
        )


def make_aid(source: Policy, seed: int = 0, effort: float = 1.0, faithful: bool = False) -> Aid:
    """The best simple aid under a policy's beliefs or, if `faithful`, the one most like it."""
    if not 0 < effort <= 1000:
        raise InputError(f"effort must be above 0 and at most 1000, not {effort!r}.")
    setting = Setting(source.problem, source, seed)
    yardstick, imitation = setting.yardstick, setting.imitation if faithful else None
    shown = simulate(
        source if faithful else yardstick.strategy, setting.problem, SHOWN_EPISODES, seed
    )
    # Where looking gains next to nothing, costs and spreads still give the search a scale.
    scale = float(np.max(setting.board.spreads)) or 1.0
    gain = max(yardstick.best_found - yardstick.floor, (0.1 if faithful else 1e-4) * scale)
    ladder = find_ladder(
        Pieces(setting.board, shown, gain), setting.compiler, seed, effort, imitation
    )
    rungs = [Aid(card, setting) for card in ladder.cards]
    for rung in rungs:
        rung.alternatives = rungs
    return rungs[ladder.default]


def read_aid(path: Path, problem: Problem) -> Aid:
    setting = Setting(problem)
    return Aid(read_card(path, setting.board), setting)


def aid_from_json(text: str, problem: Problem) -> Aid:
    setting = Setting(problem)
    return Aid(card_from_json(text, setting.board), setting)
