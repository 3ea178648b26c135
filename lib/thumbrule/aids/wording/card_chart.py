"""A card as a flowchart: the very same procedure, one action or question in each box."""

from typing import NamedTuple

from thumbrule.aids.cards.language import Action, Card, CardStep, Measure, Rule
from thumbrule.aids.wording.card_phrases import CardPhrases
from thumbrule.aids.wording.card_text import Writer
from thumbrule.aids.wording.english import sentence


class ChartBox(NamedTuple):
    """Boxes are numbered from 1. The flow goes on to the next, unless the answer is `leaves_on`."""

    text: str
    leaves_on: str = ""  # "yes" or "no" for a question, or "always"
    target: int = 0  # the box that it then leads to, or 0 if it ends in `outcome`
    outcome: str = ""


class _Pending(NamedTuple):
    label: str
    text: str
    leaves_on: str = ""
    goes_to: str = ""  # a label
    outcome: str = ""


def _question(say: CardPhrases, step: CardStep, rule: Rule, own: str, after: str) -> _Pending:
    question = say.condition(step, rule).question
    if rule.action is Action.TAKE:
        return _Pending("", question, "yes", outcome=f"Take that {say.w.route}.")
    goes_to = {Action.STOP: "end", Action.NEXT_STEP: after, Action.NEXT_LIST: f"{own} onward"}
    return _Pending("", question, "yes", goes_to[rule.action])


def _step_boxes(writer: Writer, step: CardStep, own: str, after: str) -> list[_Pending]:
    say, verb, several = (
        writer.say,
        writer.w.verb,
        len(writer.board.lists(step.lists, step.each)) > 1,
    )
    rules = step.rules_in_turn
    during = [_question(say, step, r, own, after) for r in rules if not r.at_end]
    at_end = [_question(say, step, r, own, after) for r in rules if r.at_end]
    boxes = [_question(say, step, r, own, after) for r in rules if r.measure is Measure.LEAD]
    if step.leader:
        any_left, target = say.left_on_route(step)
        boxes += [_Pending(f"{own} again", sentence(f"find {say.leader()}"))]
        boxes += [_Pending("", any_left, "no", after), _Pending("", sentence(f"{verb} {target}"))]
        return [*boxes, *during, _Pending("", "Go back.", "always", f"{own} again")]
    group = say.branch if step.each else "list"
    if step.each:
        boxes.append(_Pending(f"{own} list", f"Go to the next {group}: {say.branch_order(step)}."))
        what = f"the next of these: {say.within(step)}"
    elif several:
        lists = "; then ".join(map(say.sequence, step.lists))
        boxes.append(_Pending(f"{own} list", f"Go to the next list: {lists}."))
        what = "the next hidden one in that list"
    elif len(writer.board.of_step(step)) > 1:
        what = f"the next hidden one of {say.sequence(step.lists[0])}{say.order(step)}"
    else:
        what = say.sequence(step.lists[0])
    if step.skip is None:
        boxes.append(_Pending(f"{own} again", sentence(f"{verb} {what}")))
    else:
        boxes.append(_Pending(f"{own} again", sentence(f"turn to {what}")))
        boxes.append(_Pending("", say.skip_question(step), "yes", f"{own} more"))
        boxes.append(_Pending("", sentence(f"{verb} that one")))
    more = f"Does this {group} have more to {verb}?"
    boxes += [*during, _Pending(f"{own} more", more, "yes", f"{own} again"), *at_end]
    if several:
        boxes.append(_Pending(f"{own} onward", f"Is there another {group}?", "yes", f"{own} list"))
    return boxes


def chart(writer: Writer, card: Card) -> list[ChartBox]:
    starts = [*(f"step {index}" for index in range(len(card.steps))), "end"]
    pending: list[_Pending] = []
    numbers: dict[str, int] = {}
    for step, own, after in zip(card.steps, starts, starts[1:]):
        numbers[own] = len(pending) + 1
        pending += _step_boxes(writer, step, own, after)
        if len(writer.board.of_step(step)) == 1 and not (
            step.leader or step.each
        ):  # nothing to loop over
            numbers[f"{own} more"] = len(pending)
            pending.pop()
    last = f"take {writer.say.pick(card)}"
    pending.append(_Pending("end", sentence(last)))
    numbers |= {box.label: number for number, box in enumerate(pending, start=1)}
    return [
        ChartBox(box.text, box.leaves_on, numbers[box.goes_to] if box.goes_to else 0, box.outcome)
        for box in pending
    ]
