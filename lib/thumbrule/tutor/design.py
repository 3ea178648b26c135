"""A study's design, and the screens that a participant in each condition goes through."""

import random
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from thumbrule.errors import InputError, TooLargeError, suggestion

CONDITIONS = ("no_help", "practice", "non_robust", "robust", "flowchart", "instructions")
TUTORS = ("non_robust", "robust")
AIDS = ("flowchart", "instructions")
WARM_UP_ROUNDS = 2
QUIZ_ATTEMPTS = 3
CLICK_DELAY_MS = 1100
MAX_ROUNDS = 200
CLOSING = "Please send this file to the person who runs the study."

Screen = dict[str, Any]


@dataclass(frozen=True)
class Design:
    """The conditions of a study, and their numbers of rounds.

    Parameters
    ----------
    conditions : sequence of str
        Each participant gets one.
    training_rounds, test_rounds : int
    closing : str
        Tells people where to send their file.

    Examples
    --------
    >>> Design(["no_help", "instructions"], test_rounds=8).training_rounds
    10
    """

    conditions: Sequence[str] = CONDITIONS
    training_rounds: int = 10
    test_rounds: int = 15
    closing: str = CLOSING

    def __post_init__(self) -> None:
        if isinstance(self.conditions, str) or not self.conditions:
            raise InputError(f"Give a list of conditions. Choose from: {', '.join(CONDITIONS)}.")
        for name in self.conditions:
            if name not in CONDITIONS:
                raise InputError(f"There is no condition '{name}'. {suggestion(name, CONDITIONS)}")
        if len(set(self.conditions)) < len(self.conditions):
            raise InputError("A condition is listed twice. Remove one.")
        for block, rounds in ("training", self.training_rounds), ("test", self.test_rounds):
            if not isinstance(rounds, int) or rounds < 1:
                raise InputError(f"The number of {block} rounds must be 1 or more, not {rounds}.")
            if rounds > MAX_ROUNDS:
                raise TooLargeError(f"A page can have at most {MAX_ROUNDS} {block} rounds.")

    def demonstrations(self, descriptions: int = 1) -> int:
        """How many to store per tutor and description, so that people see different ones."""
        return max(self.training_rounds, 4 * self.training_rounds // descriptions)

    def scripts(self, rules: Sequence[str], questions: Sequence[Screen]) -> dict[str, list[Screen]]:
        """Each condition's screens. The conditions differ only between the quiz and the test."""
        opening = [
            text("How it works", *rules) | {"kind": "rules"},
            text(
                "Warm-up",
                f"First, {WARM_UP_ROUNDS} rounds to try the controls. They don't count.",
            ),
            *_rounds(WARM_UP_ROUNDS, "Warm-up round", kind="trial", block="warm_up"),
            quiz(rules, questions, QUIZ_ATTEMPTS),
        ]
        closing = [
            yes_or_no("Did you read the instructions, and try to do well?", "attentive"),
            {"kind": "end", "title": "Thank you", "closing": self.closing},
        ]
        return {
            name: [*opening, *self._training(name), *self._test(name), *closing]
            for name in self.conditions
        }

    def _training(self, condition: str) -> list[Screen]:
        count = self.training_rounds
        if condition == "practice":
            opening = text(
                "Practice", f"You now have {_count(count)} of practice, which won't count."
            )
            return [opening, *_rounds(count, "Practice round", kind="trial", block="practice")]
        if condition in TUTORS:
            opening = text(
                "Watch the tutor",
                f"A tutor will now play {_count(count)}. Watch what it looks at, in which order, "
                "and when it stops. You can replay each round.",
            )
            return [opening, *_rounds(count, "Demonstration", kind="demonstration")]
        if condition in AIDS:
            opening = text("A way to decide", "Please read this advice. It will stay on screen.")
            return [opening | {"kind": "advice", "aid": condition}]
        return []

    def _test(self, condition: str) -> list[Screen]:
        opening = text(
            "The test",
            f"Now play {_count(self.test_rounds)}. Try for the best total result.",
        )
        aid = {"aid": condition} if condition in AIDS else {}
        return [opening, *_rounds(self.test_rounds, "Round", kind="trial", block="test", **aid)]


# The papers' numbers of rounds. Aids are made for planning problems only.
PLANNING = Design()
RISKY_CHOICE = Design(("no_help", "practice", *TUTORS), training_rounds=5, test_rounds=10)


def condition_name(written: str) -> str:
    """`No-help` is `no_help`."""
    return re.sub(r"[\s-]+", "_", written.strip().lower())


def paragraphs(text: str) -> list[str]:
    return [part.strip() for part in re.split(r"\n\s*\n", text) if part.strip()]


def _count(rounds: int) -> str:
    return "1 round" if rounds == 1 else f"{rounds} rounds"


def _rounds(count: int, title: str, **screen: str) -> list[Screen]:
    return [screen | {"number": n, "title": f"{title} {n} of {count}"} for n in range(1, count + 1)]


def text(title: str, *parts: str) -> Screen:
    return {"kind": "text", "title": title, "paragraphs": parts}


def question(asks: str, right: str, *wrong: str) -> Screen:
    """A multiple-choice question, with the right answer in no telling place."""
    options = list(dict.fromkeys([right, *wrong]))
    random.Random(asks).shuffle(options)
    return {"asks": asks, "options": options, "answer": options.index(right)}


def quiz(rules: Sequence[str], questions: Sequence[Screen], attempts: int | None) -> Screen:
    """Whoever fails it `attempts` times goes straight to the last screen."""
    screen = {"kind": "quiz", "title": "A short quiz", "paragraphs": rules}
    return screen | {"questions": questions, "attempts": attempts}


def yes_or_no(asks: str, column: str) -> Screen:
    """The answer goes into `column` of every row of the participant's table."""
    return {"kind": "yesOrNo", "title": "One last question", "asks": asks, "column": column}
