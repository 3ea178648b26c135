"""The page that elicits descriptions of payoffs, as in Mehta et al.'s Fig. 12."""

from thumbrule.risky.bias import DAYS
from thumbrule.risky.laws import BENCHMARK_STOCKS, laws_of
from thumbrule.risky.task import BIN_WIDTH, LOWEST
from thumbrule.tutor.design import CLOSING, Screen, question, quiz, text, yes_or_no
from thumbrule.tutor.page import Page

STAKE = 100
COMPANIES = (
    "Beacon Shipping",
    "Meadow Foods",
    "Summit Mining",
    "Lantern Media",
    "Orchard Textiles",
)
RULES = (
    f"On each of {DAYS} days you invest ${STAKE} in one of two companies. The next morning you "
    "see the return of both.",
    f"A return of +30% earns you ${0.3 * STAKE:g}, and one of \N{MINUS SIGN}30% loses you as much. "
    "Returns lie between \N{MINUS SIGN}100% and +100%, and don't depend on what you choose.",
    "Beforehand we will ask which returns you expect from each company, and afterwards which "
    "ones you saw. Please answer from memory, without taking notes.",
)
QUESTIONS = (
    question("Whose return do you see after each day?", "Both companies'", "Only the chosen one's"),
    question(
        f"You invest ${STAKE}, and the return is \N{MINUS SIGN}20%. What happens?",
        f"I lose ${0.2 * STAKE:g}",
        f"I earn ${0.2 * STAKE:g}",
        f"I lose ${0.8 * STAKE:g}",
    ),
    question(
        f"What will you be asked after the {DAYS} days?",
        "How often each return occurred",
        "Which company I liked better",
    ),
)


def description_page(closing: str = CLOSING) -> Page:
    """Each participant meets two of the nine benchmark stocks, under names drawn at random.

    Parameters
    ----------
    closing : str
        Where participants send their file.

    Returns
    -------
    Page

    Examples
    --------
    >>> description_page().save("descriptions.html").name
    'descriptions.html'
    """
    script = [
        text("How it works", *RULES),
        quiz(RULES, QUESTIONS, attempts=None),
        *_forms("prior", "your guess", "do you expect each return from"),
        *({"kind": "day", "number": n, "title": f"Day {n} of {DAYS}"} for n in range(1, DAYS + 1)),
        *_forms("report", "what you saw", "did you see each return from"),
        yes_or_no("Did you fill in the last two forms truthfully?", "truthful"),
        {"kind": "end", "title": "Thank you", "closing": closing},
    ]
    study = {
        "name": "Investing",
        "scripts": {"descriptions": script},
        "laws": laws_of(BENCHMARK_STOCKS).round(10).tolist(),
        "companies": COMPANIES,
        "days": DAYS,
        "stake": STAKE,
        "unit": "${}",
        "bins": {"lowest": LOWEST, "width": BIN_WIDTH},
    }
    return Page(study, ("descriptions.js",))


def _forms(column: str, title: str, asks: str) -> list[Screen]:
    screen = {"kind": "form", "column": column, "asks": f"On how many of the {DAYS} days {asks}"}
    return [screen | {"stock": stock, "title": f"Company {stock + 1}: {title}"} for stock in (0, 1)]
