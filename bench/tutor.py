"""Making a study page, once the strategies are known."""

from collections.abc import Iterator

import thumbrule
from bench.harness import Case
from thumbrule.tutor.descriptions import description_page
from thumbrule.tutor.design import TUTORS, Design
from thumbrule.tutor.planning import planning_page


def cases() -> Iterator[Case]:
    problem = thumbrule.load("increasing")
    robust, trusting = thumbrule.discover(problem), thumbrule.discover(problem, robust=False)
    for rounds in (10, 100):
        design = Design(TUTORS, training_rounds=rounds)
        yield Case(
            f"A page with {rounds} demonstrations by each tutor, 3-1-2 tree",
            lambda design=design: planning_page(robust, trusting, design).html,
        )
    yield Case("The description study's page", lambda: description_page().html)
