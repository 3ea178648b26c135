"""DNF2LTL (Becker et al.'s Algorithm 1): the order in which demonstrations use a DNF's parts."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Literal, get_args

import numpy as np

from thumbrule.aids import predicates as p
from thumbrule.aids.demonstrations import Demonstrations, replay
from thumbrule.aids.engine.compiler import Compiler, Reader
from thumbrule.aids.engine.facts import Facts
from thumbrule.aids.engine.masks import unpack
from thumbrule.aids.induction.evidence import log_evidence
from thumbrule.aids.induction.grammar import exit_conditions
from thumbrule.aids.induction.sequences import Plan, Segment, plans, segment
from thumbrule.aids.procedure import Procedure, Step, hold

Either = tuple[p.Predicate, ...]
# A condition must match every trajectory ("printed") or some ("loose", another reading of the
# text), and the likeliest wins. The authors' code takes the most votes, and then the likeliest.
Rule = Literal["printed", "loose", "code"]
RULES: tuple[Rule, ...] = get_args(Rule)


class Evidence:
    """Demonstrations, and what holds at each of their decisions."""

    def __init__(self, shown: Demonstrations, facts: Facts, rule: Rule = "printed") -> None:
        self.rule = rule
        self.shown, self.facts, self.conditions = shown, facts, exit_conditions(facts)
        atoms = [either[0] for either in self.conditions if len(either) == 1]
        truth = dict(zip(atoms, self.holds_of(atoms)[:, :, 0]))
        self.truth: np.ndarray = np.array(
            [np.any([truth[a] for a in either], axis=0) for either in self.conditions]
        )

    def holds_of(self, predicates: list[p.Predicate]) -> np.ndarray:
        """[predicate, decision, node]."""
        masks = Compiler(self.facts).masks(predicates, self.shown.seen, self.shown.last)
        return unpack(masks, len(self.facts.means))

    def allows(self, conjunction: p.Conjunction) -> np.ndarray:
        """[decision, node]."""
        return np.asarray(np.logical_and.reduce(self.holds_of([p.HIDDEN, *conjunction])))

    def allowed_by(self, procedure: Procedure) -> np.ndarray:
        """[decision, action]."""
        return replay(Reader(procedure, self.facts), *self.shown[:4])

    def log_evidence(self, procedure: Procedure) -> float:
        return log_evidence(self.allowed_by(procedure), self.shown)

    def matching(self, ballots: list[tuple[int, list[int]]]) -> list[Either]:
        """A ballot is for the conditions that hold at its one decision, and at none before it."""
        votes = np.sum(
            [self.truth[:, at] & ~self.truth[:, others].any(axis=1) for at, others in ballots], 0
        )
        needed = {"printed": len(ballots), "loose": 1, "code": max(votes.max(), len(ballots) / 2)}
        return [self.conditions[index] for index in np.flatnonzero(votes >= needed[self.rule])]

    def likeliest(self, procedures: Iterable[Procedure]) -> Procedure:
        return max(procedures, key=self.log_evidence)


def _with_exit(
    evidence: Evidence, procedure: Procedure, index: int, segments: list[Segment]
) -> Procedure | None:
    """Find what ends a step. None if no condition explains where its segments end."""
    (label,) = procedure.steps[index].allow
    left = evidence.allows(label).sum(axis=1)
    cut_short = [(s.after, s.decisions) for s in segments if s.after is not None and left[s.after]]
    if not cut_short:
        return procedure
    matching = evidence.matching(cut_short)
    steps = [Step((label,), either) for either in matching]
    if evidence.rule == "code":
        # It prefers an exit that makes a literal redundant, and knows steps of a single click.
        steps = [
            Step((tuple(q for q in label if p.negation(q) not in either),), either)
            for either in matching
            if any(p.negation(condition) in label for condition in either)
        ] or steps
        if 2 * sum(len(s.decisions) == 1 for s in segments) >= len(segments):
            steps.insert(0, Step((label,), once=True))
    if not steps:
        return None
    return evidence.likeliest(procedure.with_step(index, step) for step in steps)


def _with_guards(evidence: Evidence, procedure: Procedure, plan: Plan) -> Procedure:
    """Where some demonstrations stop after a step and others go on, guard what comes next."""
    steps = len(procedure.steps)
    for index in range(steps - (plan.loop is None)):
        label, following = plan.labels[index], index + 1
        stops = [
            t[-1].after
            for t in plan.trajectories
            if t[-1].label == label and t[-1].after is not None
        ]
        going_on = [
            s.after
            for t in plan.trajectories
            for s in t[:-1]
            if s.label == label and s.after is not None
        ]
        allowed = evidence.allowed_by(procedure)
        if all(allowed[stop, evidence.shown.action[stop]] for stop in stops):
            continue  # the procedure stops there anyway
        options = []
        for either in evidence.matching([(stop, going_on) for stop in stops]):
            if following == steps:
                options.append(replace(procedure, loop_unless=either))
            else:
                options.append(
                    procedure.with_step(
                        following, replace(procedure.steps[following], unless=either)
                    )
                )
        procedure = evidence.likeliest(options or [procedure])  # UNLESS FALSE is no guard
    return procedure


def _procedure(evidence: Evidence, plan: Plan, must_explain: bool) -> Procedure | None:
    procedure = Procedure(tuple(Step((label,)) for label in plan.labels), plan.loop)
    for index, label in enumerate(plan.labels):
        segments = [s for trajectory in plan.trajectories for s in trajectory if s.label == label]
        explained = _with_exit(evidence, procedure, index, segments)
        if explained is None and must_explain:
            return None
        procedure = explained or procedure
    return _with_guards(evidence, procedure, plan)


def _literals(procedure: Procedure) -> list[p.Predicate]:
    return list(dict.fromkeys(q for step in procedure.steps for term in step.allow for q in term))


def _without(procedure: Procedure, literal: p.Predicate) -> Procedure:
    """A step that comes to repeat the one before it goes too."""
    steps: list[Step] = []
    loop = None
    for index, step in enumerate(procedure.steps):
        allow = tuple(tuple(q for q in term if q != literal) for term in step.allow)
        if not steps or allow != steps[-1].allow:
            steps.append(replace(step, allow=allow))
        loop = len(steps) - 1 if index == procedure.loop else loop
    return replace(procedure, steps=tuple(steps), loop=loop)


def prune(evidence: Evidence, procedure: Procedure) -> Procedure:
    """Drop each literal in turn if that raises the likelihood.

    The authors' code also charges 1 for each literal, and makes as many passes as there are.
    """
    literals = _literals(procedure)
    penalty, passes = (1, len(literals)) if evidence.rule == "code" else (0, 1)

    def merit(candidate: Procedure) -> float:
        return evidence.log_evidence(candidate) - penalty * len(_literals(candidate))

    for literal in literals * passes:
        procedure = max([procedure, _without(procedure, literal)], key=merit)
    return procedure


def _candidates(evidence: Evidence, dnf: p.Dnf, strip: bool) -> Iterator[Procedure | None]:
    labels = [tuple(q for q in term if not (strip and p.is_condition(q))) for term in dnf]
    trajectories = segment(evidence.shown, labels, [evidence.allows(term) for term in dnf])
    for plan in plans(trajectories):
        yield _procedure(evidence, plan, must_explain=labels != list(dnf))


def dnf2ltl(dnf: p.Dnf, shown: Demonstrations, facts: Facts, rule: Rule = "printed") -> Procedure:
    """First without the DNF's conditions, which UNTIL should replace; failing that, with them."""
    if not dnf:
        return hold(dnf)
    evidence = Evidence(shown, facts, rule)
    if len(dnf) == 1 and not any(map(p.is_condition, dnf[0])):  # lines 5 to 7
        return prune(evidence, hold(dnf))
    candidates = list(_candidates(evidence, dnf, strip=True))
    if None in candidates:
        candidates = list(_candidates(evidence, dnf, strip=False))
    return evidence.likeliest([prune(evidence, c) for c in candidates if c] or [hold(dnf)])
