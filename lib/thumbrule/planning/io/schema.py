"""The keys of a problem file, and the checks that need no other key."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from thumbrule.errors import suggestion
from thumbrule.planning.doubts import BAD_RATE, CHANCE, Fault
from thumbrule.planning.problem import NEVER

MAX_NODES = 400
MAX_EDGES = 4_000
MAX_WORLDS = 1_000  # in a `worlds` list; bias groups are never multiplied out
MAX_VALUES = 200
MAX_KINDS = 400
MAX_DOUBTS = 100


def _number(text: Any) -> Any:
    """Also read 1/3, 40% and a typographic minus."""
    if not isinstance(text, str):
        return text
    plain = text.replace("\N{MINUS SIGN}", "-").strip()
    try:
        if plain.endswith("%"):
            return float(plain[:-1]) / 100
        return float(Fraction(plain)) if "/" in plain else float(plain)
    except (ValueError, ZeroDivisionError):
        raise ValueError(f"'{text[:40]}' is not a number. Write it like 1200 or 0.5.") from None


def _cost(text: Any) -> Any:
    if isinstance(text, str) and text.strip().lower() == "never":
        return NEVER
    cost = _number(text)
    if cost != cost or cost == NEVER:
        raise ValueError("Give a finite number, or `never` if it can't be looked at.")
    return cost


def _not_zero(weight: float) -> float:
    if abs(weight) < 1e-12:
        raise ValueError("With a weight of 0 it counts for nothing. Remove it, or give it weight.")
    return weight


def _has_a_place(unit: str) -> str:
    if unit.count("{}") != 1:
        raise ValueError("Put {} in `unit` where the number goes, as in '${}' or '{} hours'.")
    return unit


def _known_format(version: float) -> float:
    if version != 1:
        cure = "Upgrade thumbrule." if version > 1 else "Write 1."
        raise ValueError(f"This release reads format 1, and this is {version:g}. {cure}")
    return version


def _fault(text: Any) -> Fault:
    name, faults = " ".join(str(text).lower().replace("_", " ").split()), [f.value for f in Fault]
    if (name := name.replace("a rare bad", "a bad")) not in faults:
        raise ValueError(f"There is no doubt '{name[:40]}'. {suggestion(name, faults)}")
    return Fault(name)


def _listed(value: Any) -> Any:
    """`a: b` means `a: [b]`, and a bare `a:` means `a: []`."""
    return ([value] if value else []) if isinstance(value, str) else value


def _name(name: str) -> str:
    if not name.strip():
        raise ValueError("A name can't be empty.")
    return name


def normalised(probabilities: Iterable[float], what: str = "These probabilities") -> list[float]:
    """Thirds may be written 0.333, but a sum further from 1 is a mistake."""
    numbers = list(probabilities)
    total = sum(numbers)
    if abs(total - 1) > 1.001e-3:
        raise ValueError(f"{what} sum to {total:g}. Make them sum to 1.")
    return numbers if abs(total - 1) < 1e-12 else [p / total for p in numbers]


def _normalised_mapping(probabilities: dict[str, float]) -> dict[str, float]:
    return dict(zip(probabilities, normalised(probabilities.values())))


Number = Annotated[float, Field(allow_inf_nan=False, ge=-1e12, le=1e12), BeforeValidator(_number)]
NotNegative = Annotated[float, Field(allow_inf_nan=False, ge=0, le=1e12), BeforeValidator(_number)]
Name = Annotated[str, Field(max_length=200), AfterValidator(_name)]
Cost = Annotated[float, Field(ge=0), BeforeValidator(_cost)]
Chance = Annotated[float, Field(ge=0, le=1), BeforeValidator(_number)]
Unit = Annotated[Name, AfterValidator(_has_a_place)]
Format = Annotated[Number, AfterValidator(_known_format)]
Names = Annotated[list[Name], Field(max_length=MAX_NODES), BeforeValidator(_listed)]
Kinds = Annotated[dict[Name, Name], Field(max_length=MAX_NODES)]
Chances = Annotated[
    dict[Name, NotNegative], Field(max_length=MAX_KINDS), AfterValidator(_normalised_mapping)
]


class Section(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, section: Any) -> Any:
        if not isinstance(section, dict):
            raise ValueError(f"Write this as `key: value` pairs: {', '.join(cls.model_fields)}.")
        cleaned = {}
        for written, value in section.items():
            key = str(written).lower().replace(" ", "_").replace("-", "_")
            if key not in cls.model_fields:
                raise ValueError(f"Unknown key '{written}'. {suggestion(key, cls.model_fields)}")
            if key in cleaned:
                raise ValueError(f"The key '{key}' is repeated. Remove one.")
            cleaned[key] = value
        blank = (None, "", "~", "null")
        fields = cls.model_fields
        return {k: v for k, v in cleaned.items() if fields[k].is_required() or v not in blank}


class DistributionSection(Section):
    values: Annotated[list[Number], BeforeValidator(_listed)] = Field([], max_length=MAX_VALUES)
    probabilities: Annotated[list[NotNegative], BeforeValidator(_listed)] | None = None
    mean: Number | None = None
    sd: NotNegative | None = None
    low: Number | None = None
    typical: Number | None = None
    high: Number | None = None

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        given = {key for key, value in self if value not in (None, [])}
        forms = {"values"}, {"values", "probabilities"}, {"mean", "sd"}, {"low", "typical", "high"}
        if given not in forms:
            raise ValueError(
                "Give `values`, or `mean` and `sd`, or `low`, `typical` and `high`. "
                f"This has {', '.join(sorted(given)) or 'none of them'}."
            )
        percentiles = [p for p in (self.low, self.typical, self.high) if p is not None]
        if percentiles != sorted(percentiles):
            raise ValueError("`low`, `typical` and `high` must rise, for negative numbers too.")
        return self

    @model_validator(mode="after")
    def _one_probability_each(self) -> Self:
        if not self.values:
            return self
        count = len(self.values)
        if self.probabilities is None:
            self.probabilities = [1 / count] * count
        if len(self.probabilities) != count:
            raise ValueError(
                f"There are {count} values and {len(self.probabilities)} probabilities. "
                "Give one for each, with a point for decimals."
            )
        self.probabilities = normalised(self.probabilities)
        return self


class BiasSection(Section):
    groups: list[Names] = Field(min_length=1, max_length=MAX_NODES)
    prior: Chances | None = None
    confusion: dict[Name, Chances] = Field(min_length=1, max_length=MAX_KINDS)


class WorldSection(Section):
    probability: NotNegative
    nodes: Kinds = {}


class SetSection(Section):
    nodes: Names
    plural: Name | None = None


class WordsSection(Section):
    verb: Name = "check"
    item: Name | None = None
    items: Name | None = None
    value: Name = "value"
    values: Name | None = None
    route: Name | None = None
    routes: Name | None = None
    unit: Unit = "{}"
    story: str = Field(default="", max_length=5_000)
    sets: dict[Name, SetSection] = Field(default={}, max_length=MAX_NODES)


class AttributeSection(Section):
    distribution: Any  # a kind, by name or written out, or one of those for each option
    weight: Annotated[Number, AfterValidator(_not_zero)] = 1.0
    click_cost: Cost | None = None
    unit: Unit | None = None


class SignalSection(Section):
    about: Name
    noise: Any  # a kind, by name or written out
    click_cost: NotNegative | None = None


class DoubtSection(Section):
    about: Names = Field(min_length=1)
    may_be: Annotated[Fault, BeforeValidator(_fault)]
    chance: Chance = CHANCE
    by: NotNegative | None = None
    outcome: Number | None = None
    rate: Chance = BAD_RATE
    together: bool = False

    @model_validator(mode="after")
    def _numbers_suit_the_fault(self) -> Self:
        own = {"outcome", "rate"} if self.may_be is Fault.BLIND else {"by"}
        for key in sorted(self.model_fields_set & {"by", "outcome", "rate"} - own):
            cure = " and ".join(f"`{key}`" for key in sorted(own))
            raise ValueError(f"`{key}` doesn't go with '{self.may_be.value}'. Use {cure}.")
        if self.may_be is Fault.NARROW and self.by is not None and self.by <= 1:
            raise ValueError("`by` is how many times as wide the true range is. Give more than 1.")
        if self.by == 0:
            raise ValueError("`by` is how much worse the truth is. Give more than 0.")
        return self


class ProblemSection(Section):
    format: Format = 1
    name: Name = "Untitled problem"
    click_cost: NotNegative = 1.0
    click_costs: dict[Name, Cost] = Field({}, max_length=MAX_NODES)
    max_clicks: int | None = Field(None, ge=0)
    start: Name = ""
    edges: dict[Name, Names] = Field({}, max_length=MAX_NODES + 1)
    description: Kinds = {}
    options: Names = []
    attributes: dict[Name, AttributeSection] = Field({}, max_length=MAX_NODES)
    signals: dict[Name, SignalSection] = Field({}, max_length=MAX_NODES)
    distributions: dict[Name, DistributionSection] = Field({}, max_length=MAX_KINDS)
    bias: BiasSection | None = None
    worlds: list[WorldSection] | None = Field(None, min_length=1, max_length=MAX_WORLDS)
    doubts: list[DoubtSection] = Field([], max_length=MAX_DOUBTS)
    new_world_each_round: bool = False
    words: WordsSection = WordsSection()

    @model_validator(mode="after")
    def _a_graph_or_a_table(self) -> Self:
        graph, table = ("start", "edges", "description"), ("options", "attributes")
        is_table = any(getattr(self, key) for key in table)
        if is_table and any(getattr(self, key) for key in graph):
            raise ValueError(
                "`options` and `attributes` replace `start`, `edges` and `description`. "
                "Remove one set."
            )
        for key in table if is_table else graph:
            if not getattr(self, key):
                raise ValueError(f"{key}: This key is missing. Add it.")
        if self.bias and self.worlds:
            raise ValueError("worlds: A file has `bias` or `worlds`, not both. Remove one.")
        return self
