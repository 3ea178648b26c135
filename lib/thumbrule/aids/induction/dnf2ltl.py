"""DNF2LTL (Becker et al.'s Algorithm 1): the order in which demonstrations use a DNF's parts."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from thumbrule.aids import predicates as p
from thumbrule.aids.demonstrations import Demonstrations, replay
from thumbrule.aids.engine.compiler import Compiler, Reader
from thumbrule.aids.engine.facts import Facts
from thumbrule.aids.engine.masks import unpack
from thumbrule.aids.engine.tryouts import Tryouts
from thumbrule.aids.induction.evidence import log_evidence
from thumbrule.aids.induction.grammar import exit_conditions
from thumbrule.aids.induction.sequences import Plan, Segment, plans, segment
from thumbrule.aids.procedure import Procedure, Step, hold

Either = tuple[p.Predicate, ...]
MAX_TIED = 24


class Evidence:
    """Demonstrations, and what holds at each of their decisions."""

    def __init__(self, shown: Demonstrations, facts: Facts) -> None:
        self.shown, self.facts, self.conditions = shown, facts, exit_conditions(facts)
        self._race = Tryouts(facts, seed=0)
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

    def log_evidence(self, procedure: Procedure) -> float:
        allowed = replay(Reader(procedure, self.facts), *self.shown[:4])
        return log_evidence(allowed, self.shown)

    def elect(self, ballots: list[tuple[int, list[int]]]) -> tuple[list[Either], bool]:
        """The winning conditions, and whether they won every vote.

        A ballot is for the conditions that hold at its one decision and at none of its others.
        Without a unanimous winner, all those win that a sign test can't tell from the leader.
        """
        votes = np.array(
            [self.truth[:, at] & ~self.truth[:, others].any(axis=1) for at, others in ballots]
        )
        tally = votes.sum(axis=0)
        if 2 * tally.max() < len(ballots):
            return [], False
        unanimous = bool(tally.max() == len(ballots))
        disagreements = (votes != votes[:, [tally.argmax()]]).sum(axis=0)
        winners = np.flatnonzero(
            tally.max() - tally <= (0 if unanimous else 2 * disagreements**0.5)
        )
        return [self.conditions[index] for index in winners], unanimous

    def likeliest(self, procedures: Iterable[Procedure]) -> Procedure:
        return max(procedures, key=self.log_evidence)

    def most_rewarding(self, procedures: list[Procedure]) -> Procedure:
        """The first of equals."""
        rough = self._race.returns(procedures, end=self._race.heats[1]).mean(axis=1).round(9)
        shortlist: list[Procedure] = [
            procedures[i] for i in sorted(np.argsort(-rough, kind="stable")[:MAX_TIED])
        ]
        best: int = int(self._race.returns(shortlist).mean(axis=1).round(9).argmax())
        return shortlist[best]


def _with_exit(
    evidence: Evidence, procedure: Procedure, index: int, segments: list[Segment]
) -> Procedure | None:
    """Find what ends a step. None if no condition explains where its segments end."""
    (label,) = procedure.steps[index].allow
    left = evidence.allows(label).sum(axis=1)
    cut_short = [(s.after, s.decisions) for s in segments if s.after is not None and left[s.after]]
    if not cut_short:
        return procedure
    options = []
    # In a loop, single clicks run together wherever the steps between them are skipped.
    if 2 * sum(len(s.decisions) == 1 for s in segments) >= len(segments):
        options.append(procedure.with_step(index, Step((label,), once=True)))
    elected, unanimous = evidence.elect(cut_short)
    # A literal that the exit makes redundant is dropped, so such exits are preferred.
    repeats = [either for either in elected if any(p.negation(c) in label for c in either)]
    exits = [
        procedure.with_step(
            index, Step((tuple(q for q in label if p.negation(q) not in either),), either)
        )
        for either in repeats or elected
    ]
    options += exits[:MAX_TIED] if unanimous or not exits else [evidence.most_rewarding(exits)]
    return evidence.likeliest(options) if options else None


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
        options = [procedure]
        elected, _ = evidence.elect([(stop, going_on) for stop in stops]) if stops else ([], False)
        for either in elected[:MAX_TIED]:
            if following == steps:
                options.append(replace(procedure, loop_unless=either))
            else:
                options.append(
                    procedure.with_step(
                        following, replace(procedure.steps[following], unless=either)
                    )
                )
        procedure = evidence.likeliest(options)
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
    """Drop literals while that raises the log evidence less the number of literals."""

    def merit(candidate: Procedure) -> float:
        return evidence.log_evidence(candidate) - len(_literals(candidate))

    while True:
        best = max([procedure, *(_without(procedure, q) for q in _literals(procedure))], key=merit)
        if best is procedure:
            return procedure
        procedure = best


def _candidates(evidence: Evidence, dnf: p.Dnf, strip: bool) -> Iterator[Procedure | None]:
    labels = [tuple(q for q in term if not (strip and p.is_condition(q))) for term in dnf]
    trajectories = segment(evidence.shown, labels, [evidence.allows(term) for term in dnf])
    for plan in plans(trajectories):
        yield _procedure(evidence, plan, must_explain=labels != list(dnf))


def dnf2ltl(dnf: p.Dnf, shown: Demonstrations, facts: Facts) -> Procedure:
    """First without the DNF's conditions, which UNTIL should replace; failing that, with them."""
    if not dnf:
        return hold(dnf)
    evidence = Evidence(shown, facts)
    candidates = list(_candidates(evidence, dnf, strip=True))
    if None in candidates:
        candidates = list(_candidates(evidence, dnf, strip=False))
    return evidence.likeliest([prune(evidence, c) for c in candidates if c] or [hold(dnf)])


def in_terms_of_leaves(procedure: Procedure) -> Procedure:
    """Turn "deepest first, until the leaves are seen" into "the leaves".

    The two agree where the leaves form the last level, but only the second carries over to a
    graph such as Road Trip's.
    """
    deepest, seen = ((p.Among((p.HIDDEN,), (p.Rank.DEEPEST,)),),), p.AllObserved(p.Place.LEAF)
    leaves = ((p.Among((p.HIDDEN, p.Place.LEAF)),),)
    steps = tuple(
        replace(step, allow=leaves, until=tuple(c for c in step.until if c != seen))
        if step.allow == deepest and seen in step.until
        else step
        for step in procedure.steps
    )
    return replace(procedure, steps=steps)
