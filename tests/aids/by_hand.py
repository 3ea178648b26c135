"""A card followed in plain Python over a list of all routes, sharing no code with the kernels."""

from thumbrule.aids.cards.language import Action, Measure, Pick


class ByHand:
    def __init__(self, card, board):
        self.card, self.board, self.subject = card, board, board.model.subject
        self.routes = sorted(board.graph.routes(), key=lambda route: [board.rank[n] for n in route])

    def totals(self):
        """By route, turned so that higher is better."""
        terms = self.times * [self.seen.get(n, h) for n, h in enumerate(self.hidden)]
        return {
            route: round(
                self.board.sense * sum(t for t, s in zip(terms, self.subject) if s in route), 7
            )
            for route in self.routes
        }

    def through(self, node):
        return max(total for route, total in self.totals().items() if self.subject[node] in route)

    def leader(self):
        return max(self.totals(), key=self.totals().get)

    def holds(self, rule, node, ends_list):
        if rule.measure is Measure.LEAD:
            first, second, *_ = [*sorted(self.totals().values(), reverse=True), -1e300]
            return first - second >= rule.threshold - 1e-7
        if node is None or (rule.at_end and not ends_list):
            return False
        if rule.on and node not in self.board.members(rule.on):
            return False
        number = (
            self.seen[node]
            if rule.measure is Measure.VALUE
            else self.board.sense * self.through(node)
        )
        gap = (number - rule.threshold) * (1 if rule.at_least else -1)
        return rule.measure is Measure.NOTHING or gap >= -1e-7

    def action(self, step, node, ends_list=False):
        holding = [(r.at_end, r.action) for r in step.rules if self.holds(r, node, ends_list)]
        return min(holding)[1] if holding else None

    def look(self, node):
        self.seen[node] = self.values[node] / self.board.scale[node]
        for hint in self.card.hints:
            gap = (self.seen[node] - hint.threshold) * (1 if hint.at_least else -1)
            if self.board.numbers[hint.node] == node and gap >= -1e-7:
                self.hidden[list(self.board.nodes(hint.names))] = hint.hidden

    def turns(self, step, nodes):
        if step.leader:
            while left := [
                n for n in nodes if n not in self.seen and self.subject[n] in self.leader()
            ]:
                yield left[0]
            return
        for node in nodes:
            behind = max(self.totals().values()) - self.through(node)
            if node not in self.seen and (step.skip is None or behind <= step.skip + 1e-7):
                yield node

    def do(self, step):
        """The action that ends it, if any."""
        if self.action(step, None) is not None:
            return Action.STOP
        for nodes in self.board.lists(step.lists, step.each):
            for node in self.turns(step, nodes):
                if len(self.seen) == self.board.problem.click_limit:
                    return Action.STOP
                self.look(node)
                action = self.action(step, node, node == nodes[-1])
                if action is Action.NEXT_LIST:
                    break
                if action is not None:
                    return action
        return None

    def play(self, values):
        """The clicks in order, and the route."""
        self.values, self.seen, action = values, {}, None
        self.hidden, self.times = (a.copy() for a in self.board.covered(self.card.counts))
        for step in self.card.steps:
            if (action := self.do(step)) in (Action.TAKE, Action.STOP):
                break
        clicks = list(self.seen)
        if action is Action.TAKE:
            taken = clicks[-1]
        elif self.card.pick is Pick.VALUE and clicks:
            taken = max(clicks, key=lambda node: (values[node], -self.board.rank[node]))
        else:
            fixed = self.card.pick is Pick.FIXED
            return clicks, self.board.nodes(self.card.route) if fixed else self.leader()
        return clicks, next(route for route in self.routes if self.subject[taken] in route)
