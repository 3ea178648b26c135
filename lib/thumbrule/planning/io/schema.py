"""The keys of a problem file, and the checks that need no other key."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from thumbrule.errors import suggestion

MAX_NODES = 400
MAX_EDGES = 4_000
MAX_WORLDS = 1_000  # in a `worlds` list; bias groups are never multiplied out
MAX_VALUES = 200
MAX_KINDS = 400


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
    values: Annotated[list[Number], BeforeValidator(_listed)] = Field(
        min_length=1, max_length=MAX_VALUES
    )
    probabilities: Annotated[list[NotNegative], BeforeValidator(_listed)] | None = None

    @model_validator(mode="after")
    def _one_probability_each(self) -> Self:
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
    item: Name = "option"
    items: Name | None = None
    value: Name = "value"
    values: Name | None = None
    route: Name = "route"
    routes: Name | None = None
    unit: Name = "{}"
    sets: dict[Name, SetSection] = Field(default={}, max_length=MAX_NODES)

    @model_validator(mode="after")
    def _unit_has_a_place(self) -> Self:
        if self.unit.count("{}") != 1:
            raise ValueError("Put {} in `unit` where the number goes, as in '${}' or '{} hours'.")
        return self


class ProblemSection(Section):
    format: Annotated[Literal["1"], BeforeValidator(str)] = "1"
    name: Name = "Untitled problem"
    click_cost: NotNegative = 1.0
    max_clicks: int | None = Field(None, ge=0)
    start: Name
    edges: dict[Name, Names] = Field(max_length=MAX_NODES + 1)
    distributions: dict[Name, DistributionSection] = Field(max_length=MAX_KINDS)
    description: Kinds
    bias: BiasSection | None = None
    worlds: list[WorldSection] | None = Field(None, min_length=1, max_length=MAX_WORLDS)
    words: WordsSection = WordsSection()
