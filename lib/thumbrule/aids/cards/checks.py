"""What keeps a card from having one plain meaning. The search and the aid file obey the same."""

from collections.abc import Iterator
from itertools import pairwise

from thumbrule.aids.cards.board import Board, Sort
from thumbrule.aids.cards.language import (
    MAX_HINTS,
    MAX_RULES,
    MAX_STEPS,
    Action,
    Card,
    CardStep,
    Measure,
    Pick,
    Rule,
)

MAX_SCANNED = 6  # nodes that a reader can be asked to run through at every look


def share_a_unit(board: Board, nodes: tuple[int, ...] | frozenset[int]) -> bool:
    return len({(board.scale[node], board.amounts.units[node]) for node in nodes}) <= 1


def concerned(board: Board, step: CardStep, rule: Rule) -> tuple[int, ...]:
    """The nodes after whose look a rule is tested."""
    if rule.at_end:
        return tuple(nodes[-1] for nodes in board.lists(step.lists, step.each))
    nodes = board.of_step(step)
    return tuple(node for node in nodes if node in board.members(rule.on)) if rule.on else nodes


def _rule_faults(board: Board, step: CardStep, rule: Rule) -> Iterator[str]:
    nodes, lists = concerned(board, step, rule), board.lists(step.lists, step.each)
    if not nodes:
        yield f"A rule is about '{rule.on}', which its step never looks at."
    if rule.measure is Measure.VALUE and not share_a_unit(board, nodes):
        yield "A rule compares values in different units. Name the one that it is about."
    if rule.action is Action.TAKE and not board.on_one_route[list(nodes)].all():
        yield "`take` needs nodes that lie on one route each. Use `stop`."
    if rule.action is Action.NEXT_LIST and len(lists) < 2:
        yield "`next` needs `for_each`, or several lists to look at."
    if rule.at_end and not step.each:
        yield "`at the end` needs `for_each`."
    if rule.measure is Measure.NOTHING and not rule.at_end:
        yield "A rule needs a condition."
    if rule.at_end and rule.action is Action.NEXT_LIST:
        yield "At the end of an option, the next comes anyway."
    if rule.on and rule.measure is not Measure.VALUE:
        yield "Only a value can be compared for one name."
    if rule.measure is Measure.VALUE and rule.at_end:
        yield "`at the end` goes with a total, or with no comparison."
    plain_lead = rule.at_least and rule.threshold > 0 and not (rule.on or rule.at_end)
    if rule.measure is Measure.LEAD and not (plain_lead and rule.action is Action.STOP):
        yield "A lead can only be used as in `stop if lead >= 10`."


def step_faults(board: Board, step: CardStep) -> Iterator[str]:
    nodes = board.of_step(step)
    if not nodes or not all(step.lists):
        yield "A step has nothing to look at."
        return
    if len(set(nodes)) < len(nodes) or len(set(step.each)) < len(step.each):
        yield "A step lists a node twice."
    if not board.clickable[list(nodes)].all():
        yield "A step looks at a node that can't be looked at."
    if len(step.rules) > MAX_RULES:
        yield f"A step has more than {MAX_RULES} rules."
    sorts = [board.sets[n].sort if n in board.sets else None for ns in step.lists for n in ns]
    if (step.each or step.leader) and len(step.lists) > 1:
        yield "`for_each` and `on_best_route` take one list to look at."
    if step.each and not set(sorts) <= {Sort.COLUMN, Sort.NAMED, Sort.LEVEL, Sort.EVERYTHING}:
        yield "With `for_each`, look at attributes or sets, and not at single nodes."
    if Sort.EVERYTHING in sorts and (len(sorts) > 1 or not (step.each or step.leader)):
        yield f"`every {board.words.item}` stands alone, with `for_each` or `on_best_route`."
    if step.leader and 0 < sorts.count(None) < len(sorts) or step.leader and Sort.OPTION in sorts:
        yield "With `on_best_route`, look at single nodes or at sets, and not at both."
    if step.leader and sorts.count(None) > MAX_SCANNED:
        yield f"With `on_best_route`, name sets, or at most {MAX_SCANNED} nodes."
    if step.leader and (step.each or step.skip is not None):
        yield "`on_best_route` can't go with `for_each` or `skip_behind`."
    if step.each and step.skip is not None:
        yield "`skip_behind` can't go with `for_each`."
    if step.skip is not None and step.skip < 0:
        yield "`skip_behind` can't be negative."
    for rule in step.rules:
        yield from _rule_faults(board, step, rule)


def _is_route(board: Board, names: tuple[str, ...]) -> bool:
    stops, children = (board.graph.start, *board.nodes(names)), board.graph.children
    return all(b in children[a] for a, b in pairwise(stops)) and not children[stops[-1]]


def card_faults(board: Board, card: Card) -> Iterator[str]:
    """Apart from those of its steps."""
    looked = board.looked_at(card)
    if len(card.steps) > MAX_STEPS or len(card.hints) > MAX_HINTS:
        yield f"An aid has at most {MAX_STEPS} steps and {MAX_HINTS} hints."
    if card.pick is Pick.FIXED and not _is_route(board, card.route):
        yield "What it takes in the end is not a whole route."
    if card.pick is Pick.VALUE:
        may_see_none = not card.steps or card.steps[0].leader or card.steps[0].skip is not None
        if may_see_none or not board.problem.click_limit:
            yield "`best value` needs a first step that always looks."
        if not (share_a_unit(board, looked) and board.on_one_route[list(looked)].all()):
            yield "`best value` needs nodes in one unit that lie on one route each."
    for hint in card.hints:
        if not card.uses_totals or board.numbers[hint.node] not in looked:
            yield f"The hint about '{hint.node}' needs a look at it, and totals."
        if not board.covered(card.counts)[1][list(board.nodes(hint.names))].all():
            yield "A hint is about a node that counts for nothing."
        if not share_a_unit(board, board.nodes(hint.names)):
            yield "A hint is about nodes in different units."
