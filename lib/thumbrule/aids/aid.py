"""A decision aid: instructions, with what they earn."""

from collections.abc import Mapping, Sequence
from html import escape
from textwrap import fill
from typing import Any

from thumbrule.aids.engine.compiler import Reader
from thumbrule.aids.engine.facts import Facts
from thumbrule.aids.paper_method import derive
from thumbrule.aids.procedure import Procedure
from thumbrule.aids.search.climb import Candidate, search
from thumbrule.aids.wording.translation import Translator
from thumbrule.planning.exact.solver import ExactStrategy, optimum
from thumbrule.planning.io.display import as_html
from thumbrule.planning.scoring import TREE_CELLS, no_click_score, score, share_of_optimum
from thumbrule.planning.strategies import PlanningStrategy

POOR_SHARE = 0.9
SIMULATED_EPISODES = 40_000


class Aid(Reader):
    """Instructions, and the policy of someone who follows them.

    `steps` say what to click, `choice` what to take in the end, and `notes` what else to know.
    `optimal` is None where the exact solver doesn't fit; `expert` then stands in for it.
    """

    def __init__(
        self,
        procedure: Procedure,
        facts: Facts,
        optimal: float | None,
        expert: float = 0.0,
        robust: bool = True,
        alternatives: Sequence[Candidate] = (),
    ) -> None:
        super().__init__(procedure, facts)
        self.optimal, self.expert, self.robust = optimal, expert, robust
        self.alternatives = list(alternatives)
        translate = Translator(facts)
        self.steps, definitions = translate(procedure)
        self.formula, self.choice = str(procedure), translate.vocabulary.choice()
        self._digits = translate.vocabulary.digits
        self.notes = [self._rules(translate), *definitions] if procedure.steps else []
        self.score, self.se = score(
            self, self.problem, SIMULATED_EPISODES, tree_cells=2 * TREE_CELLS
        )
        self.share = share_of_optimum(
            self.score, expert if optimal is None else optimal, self.problem
        )

    def _rules(self, translate: Translator) -> str:
        cost, limit = self.problem.click_cost, self.problem.max_clicks
        text = f"Each look costs {translate.vocabulary.size(cost)}" if cost else "Looks are free"
        text += "." if limit is None else f", and you must stop after {limit}."
        return (
            f"{text} Test a step's reason to move on or stop before every look, even the first. "
            "Break ties at random."
        )

    def allowed_clicks(self, seen: Mapping[str, float]) -> list[str | None]:
        """What the instructions permit after `seen`, in the order clicked. None is to stop."""
        return self.permitted(seen)

    @property
    def verdict(self) -> str:
        """Its score beside the optimum."""
        number = f"{{:z.{self._digits}f}}".format
        earns = number(self.score) + (f" ± {number(self.se)}" if self.se else "")
        premise = "" if self.robust else " if the description is true"
        if self.optimal is None:
            ceiling = (
                "The optimum is too costly to find; the strategy itself earns "
                f"{number(self.expert)}"
            )
        else:
            ceiling = f"The optimum is {number(self.optimal)}"
        gain = "the strategy's looks gain" if self.optimal is None else "looking can gain"
        return (
            f"Following this earns {earns} on average{premise}. {ceiling}, and choosing without a "
            f"look earns {number(no_click_score(self.problem))}. So it gets {self.share:.1%} of "
            f"what {gain}."
        ) + " No short procedure that does well was found." * bool(self.share < POOR_SHARE)

    def summary(self) -> dict[str, Any]:
        keys = "steps", "choice", "notes", "formula", "score", "se", "optimal", "share", "verdict"
        return {"name": self.problem.name} | {key: getattr(self, key) for key in keys}

    def __str__(self) -> str:
        steps = (
            fill(f"{n}. {step}", 88, subsequent_indent="   ")
            for n, step in enumerate(self.steps, 1)
        )
        notes = (fill(f"- {note}", 88, subsequent_indent="  ") for note in self.notes)
        parts = (
            self.problem.name,
            "\n".join(steps),
            fill(self.choice, 88),
            "\n".join(notes),
            fill(self.verdict, 88),
        )
        return "\n\n".join(filter(None, parts))

    __repr__ = __str__

    def _repr_html_(self) -> str:
        steps, notes = (
            "".join(f"<li>{escape(line)}</li>" for line in lines)
            for lines in (self.steps, self.notes)
        )
        return as_html(
            f"<p><b>{escape(self.problem.name)}</b></p><ol>{steps}</ol><p>{escape(self.choice)}</p>"
            f"<ul>{notes}</ul><p><i>{escape(self.verdict)}</i></p>"
        )


def shortest_close_to_best(front: Sequence[Candidate], target: float, floor: float) -> Candidate:
    """Close is 0.03% of what clicks gain, plus a tenth of the best procedure's own shortfall."""
    best = front[-1].score
    slack = 3e-4 * (max(target, best) - floor) + 0.1 * max(0.0, target - best)
    return next(candidate for candidate in front if candidate.score >= best - slack)


def make_aid(strategy: PlanningStrategy, seed: int = 0, effort: float = 1.0) -> Aid:
    """Start from the paper's description of the strategy, and search for a better one."""
    facts, expert, _, _, start = derive(strategy, seed, clusterings=1)
    optimal = strategy.value if isinstance(strategy, ExactStrategy) else optimum(strategy.believed)
    target = expert.mean if optimal is None else optimal
    front = search(facts, [start], target, seed, effort)
    chosen = shortest_close_to_best(front, target, no_click_score(facts.problem))
    doubts_nothing = strategy.robust or not strategy.problem.groups
    return Aid(chosen.procedure, facts, optimal, expert.mean, doubts_nothing, front)
