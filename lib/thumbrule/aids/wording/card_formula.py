"""A card in the temporal logic of Becker et al.'s procedures."""

from thumbrule.aids.cards.language import Action, Card, CardStep, Measure, Rule

_OPERATORS = {
    Action.TAKE: "UNLESS",
    Action.STOP: "UNLESS",
    Action.NEXT_STEP: "UNTIL",
    Action.NEXT_LIST: "SKIP_LIST_IF",
}


def _names(names: tuple[str, ...]) -> str:
    return ", ".join(map(repr, names))


def _condition(rule: Rule) -> str:
    subject = rule.measure.name.lower() + (f"({rule.on!r})" if rule.on else "")
    test = f"{subject} {'>=' if rule.at_least else '<='} {rule.threshold:.10g}"
    if not rule.at_end:
        return test
    return "list_done" if rule.measure is Measure.NOTHING else f"(list_done AND {test})"


def _step(step: CardStep) -> str:
    text = " THEN ".join(f"in_order({_names(names)})" for names in step.lists)
    if step.each:
        text = f"for_each({_names(step.each)} : {text})"
    if step.leader:
        text += " AND is_on_best_route"
    if step.skip is not None:
        text += f" AND trails_by_at_most({step.skip:.10g})"
    exits = (f"{_OPERATORS[rule.action]} {_condition(rule)}" for rule in step.rules_in_turn)
    return " ".join(["HOLD", text, *exits])


def formula(card: Card) -> str:
    return " NEXT ".join(map(_step, card.steps)) or "FALSE"
