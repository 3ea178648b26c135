"""From typed predicates and procedures to the tables that the kernels read."""

from array import array
from collections.abc import Sequence

import numpy as np

from thumbrule.aids import predicates as p
from thumbrule.aids.engine import masks as m
from thumbrule.aids.engine.facts import Facts
from thumbrule.aids.engine.interpreter import Steps, decide_all
from thumbrule.aids.predicates import Rank
from thumbrule.aids.procedure import Procedure, Step
from thumbrule.planning.policy import Policy

Test = tuple[int, float, np.ndarray, np.ndarray, np.ndarray]


def _test(part: p.Atom | p.Selector, facts: Facts) -> Test:
    """One entry of `masks.Tests`."""
    n = len(facts.means)
    anything = np.full(n, -np.inf), np.full(n, np.inf)

    def test(
        op: int,
        number: float = 0,
        relatives: np.ndarray | bool = True,
        interval: tuple[np.ndarray, np.ndarray] = anything,
    ) -> Test:
        return op, number, m.pack(np.broadcast_to(relatives, (n, n)).T), *interval

    match part:
        case p.Depth() | p.Place():
            return test(m.FIXED, relatives=facts.members(part)[:, None])
        case p.Observed():
            return test(m.SHOWS, relatives=np.eye(n, dtype=bool))
        case p.Shows(relation, value, twice):
            op = m.SHOWS_TWICE if twice else m.SHOWS
            return test(op, 0, facts.relatives[relation], facts.interval(value))
        case p.RelativesObserved(relation):
            return test(m.ALL_SEEN, relatives=facts.relatives[relation])
        case p.LastWas(relation):
            return test(m.LAST, relatives=facts.relatives[relation])
        case p.LastShowed(value, where):
            return test(m.LAST, 0, facts.members(where), facts.interval(value))
        case p.Found(value):
            return test(m.SHOWS, interval=facts.interval(value))
        case p.AllObserved(place):
            return test(m.ALL_SEEN, relatives=facts.members(place))
        case p.Clicks(count):
            return test(m.CLICKS, count)
        case p.BestReaches(total):
            return test(m.REACHES, total)
        case p.RelativeRank(relation, best):
            return test(m.BEST_RELATIVE if best else m.WORST_RELATIVE, 0, facts.relatives[relation])
        case Rank.BEST_ROUTE:
            return test(m.BEST_ROUTE)
    return test(m.RANKED, interval=(facts.rankings[part], facts.high))


class Compiler:
    """Compiles each atom, selector and step once, however many procedures use it."""

    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self._tests: list[Test] = [_test(p.Clicks(0), facts)]  # test 0 is never used
        self._test_numbers: dict[p.Atom | p.Selector, int] = {}
        self._step_numbers: dict[Step, int] = {}
        self._rows, self._spans = array("q"), array("q")

    def _number(self, part: p.Predicate | p.Selector) -> int:
        if isinstance(part, p.Not):
            return -self._number(part.operand)
        assert not isinstance(part, p.Among | p.AllTie), "combinators don't nest"
        if (number := self._test_numbers.get(part)) is None:
            number = self._test_numbers[part] = len(self._tests)
            self._tests.append(_test(part, self.facts))
        return number

    def _row(self, predicate: p.Predicate, new_term: bool = False) -> list[int]:
        core = p.unsigned(predicate)
        literals = core.literals if isinstance(core, p.Among | p.AllTie) else (core,)
        selectors: tuple[p.Selector, ...] = ()
        if isinstance(core, p.Among):
            selectors = core.selectors
        elif isinstance(core, p.AllTie):
            selectors = (core.selector,)
        row = [
            new_term,
            core is not predicate,
            isinstance(core, p.AllTie),
            *map(self._number, selectors),
        ]
        row += [0] * (m.LITERALS - len(row)) + [*map(self._number, literals)]
        return row + [0] * (m.WIDTH - len(row))

    def _step(self, step: Step) -> int:
        if (number := self._step_numbers.get(step)) is None:
            span = [len(self._rows) // m.WIDTH]
            for dnf in (zip(step.unless), zip(step.until), step.allow):
                for conjunction in dnf:
                    for index, predicate in enumerate(conjunction or (p.HIDDEN,)):
                        self._rows.extend(self._row(predicate, new_term=index == 0))
                span.append(len(self._rows) // m.WIDTH)
            number = self._step_numbers[step] = len(self._step_numbers)
            self._spans.extend([*span, step.once])
        return number

    def tests(self) -> m.Tests:
        """Call it last: compiling adds tests."""
        facts = self.facts
        op, number, affects, low, high = (np.array(column) for column in zip(*self._tests))
        world = facts.problem.model, facts.graph.edges, facts.means, m.pack(facts.members(None))
        return m.Tests(*world, op, number.astype(float), affects, low, high)

    def procedures(self, procedures: Sequence[Procedure]) -> tuple[Steps, np.ndarray]:
        lists = [
            [
                len(steps := each.all_steps()),
                -1 if each.loop is None else each.loop,
                *map(self._step, steps),
            ]
            for each in procedures
        ]
        width = max(map(len, lists))
        table = np.array([row + [0] * (width - len(row)) for row in lists], dtype=np.int64)
        rows, spans = (np.frombuffer(a, dtype=np.int64).copy() for a in (self._rows, self._spans))
        return Steps(rows.reshape(-1, m.WIDTH), spans.reshape(-1, 5)), table

    def masks(
        self, predicates: Sequence[p.Predicate], seen: np.ndarray, last: np.ndarray
    ) -> np.ndarray:
        """[predicate, state, word]: the nodes that each predicate holds of."""
        rows = np.array([self._row(predicate) for predicate in predicates], dtype=np.int64)
        tests = self.tests()
        return m.evaluate_all(tests, m.new_view(tests), rows, seen, last)


class Reader(Policy):
    """Someone who follows a procedure, choosing at random among the clicks that it permits.

    They take the route with the best total, counting hidden nodes at their means before any click.
    """

    def __init__(self, procedure: Procedure, facts: Facts) -> None:
        self.procedure, self.facts, self.problem = procedure, facts, facts.problem
        compiler = Compiler(facts)
        self._steps, (self._program,) = compiler.procedures([procedure])
        self._tests = compiler.tests()
        self.remembers_last_click = m.LAST in self._tests.op

    def initial_memory(self, rows: int) -> np.ndarray:
        return np.zeros((rows, 1))

    def act(
        self, seen: np.ndarray, last: np.ndarray, memory: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        positions, view = memory[:, 0].astype(np.int64), m.new_view(self._tests)
        allowed = decide_all(self._tests, view, self._steps, self._program, seen, last, positions)
        return allowed, positions[:, None].astype(float)

    def marks(self) -> np.ndarray:
        return self.facts.means[:, None]

    def worths(self, seen: np.ndarray) -> np.ndarray:
        return np.where(np.isnan(seen), self.facts.means, seen)
