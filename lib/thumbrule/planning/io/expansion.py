"""A file's table and signals, written out as the nodes of a graph."""

from itertools import pairwise
from typing import Any

from thumbrule.errors import InputError, TooLargeError
from thumbrule.planning.io import schema
from thumbrule.planning.io.checks import require, require_once, validated
from thumbrule.planning.table import Table, TableColumn


class Expansion:
    """Fills in `file`'s start, edges, description, costs and kinds. The rest it holds itself."""

    def __init__(self, file: schema.ProblemSection) -> None:
        self.file = file
        self.weights: dict[str, float] = {}
        self.subjects: dict[str, str] = {}  # by signal
        self.noises: dict[str, str] = {}
        self._columns: dict[str, TableColumn] = {}
        require_once("options", file.options)
        _check_size(len(file.options) * len(file.attributes))
        if file.options:
            self._add_options()
        for name, signal in file.signals.items():
            self._add_signal(name, signal)
            _check_size(len(file.description) + len(self.subjects))

    @property
    def table(self) -> Table | None:
        options = tuple(self.file.options)
        return Table(options, tuple(self._columns.values())) if options else None

    def nodes(self, key: str, names: list[str]) -> list[str]:
        """The nodes that some names stand for: each is a node, an attribute, an option or a set."""
        file = self.file
        meanings = {name: named.nodes for name, named in file.words.sets.items()}
        meanings |= {o: [f"{o} {a}" for a in file.attributes] for o in file.options}
        meanings |= {a: [f"{o} {a}" for o in file.options] for a in file.attributes}
        meanings |= {node: [node] for node in file.description}
        for name in names:
            if name in file.signals or {name, *meanings.get(name, [])} & self.subjects.keys():
                raise InputError(f"{key}: '{name}' is a signal. Name what it is about instead.")
        require(key, "node or attribute" if file.options else "node", names, meanings)
        return [node for name in names for node in meanings[name]]

    def _kind(self, key: str, kind: Any, name: str) -> str:
        """The name of a kind. One that is written out in place is filed under `name`."""
        known = self.file.distributions
        if isinstance(kind, str | int | float):
            require(key, "distribution", [str(kind)], known)
            return str(kind)
        while name in known:
            name += "'"
        known[name] = validated(schema.DistributionSection, kind, key)
        return name

    def _kinds(self, name: str, given: Any) -> list[str]:
        """An attribute's kind for each option."""
        key, options = f"attributes.{name}.distribution", self.file.options
        by_option = {str(k): v for k, v in given.items()} if isinstance(given, dict) else {}
        is_law = {k.lower() for k in by_option} & schema.DistributionSection.model_fields.keys()
        if not by_option or (is_law and not by_option.keys() <= set(options)):
            return [self._kind(key, given, name)] * len(options)
        require(key, "option", by_option, options)
        for option in options:
            if option not in by_option:
                raise InputError(f"{key}: '{option}' has no kind. Give one for every option.")
        return [self._kind(f"{key}.{o}", by_option[o], f"{o} {name}") for o in options]

    def _add_options(self) -> None:
        file = self.file
        kinds = {name: self._kinds(name, a.distribution) for name, a in file.attributes.items()}
        rows = [[f"{option} {name}" for name in file.attributes] for option in file.options]
        require_once("attributes", (node for row in rows for node in row))
        file.start, file.edges = "start", {"start": [row[0] for row in rows]}
        for index, row in enumerate(rows):
            file.edges |= {node: [following] for node, following in pairwise(row)}
            file.description |= {node: kinds[a][index] for node, a in zip(row, file.attributes)}
        for (name, attribute), cells in zip(file.attributes.items(), zip(*rows)):
            in_points = abs(attribute.weight) == 1
            unit = attribute.unit or (file.words.unit if in_points else "{}")
            self._columns[name] = TableColumn(name, cells, unit)
            for node in cells:
                self._set_cost(node, attribute.click_cost)
                if attribute.weight != 1:
                    self.weights[node] = attribute.weight

    def _add_signal(self, name: str, signal: schema.SignalSection) -> None:
        file, key = self.file, f"signals.{name}"
        subjects = self.nodes(f"{key}.about", [signal.about])
        if signal.about in file.attributes:
            names = {subject: f"{o} {name}" for o, subject in zip(file.options, subjects)}
        else:
            require(f"{key}.about", "node", [signal.about], file.description)
            names = {signal.about: name}
        noise = self._kind(f"{key}.noise", signal.noise, f"{name} noise")
        for subject, node in names.items():
            if node in {*file.description, *self.subjects, file.start} or name in self._columns:
                raise InputError(f"{key}: The name '{node}' is taken. Give the signal another.")
            self.subjects[node], self.noises[node] = subject, noise
            self._set_cost(node, signal.click_cost)
        for column in list(self._columns.values()):
            if subjects[0] in column.cells:
                cells = tuple(names.get(cell or "") for cell in column.cells)
                self._columns[name] = TableColumn(name, cells, column.unit)

    def _set_cost(self, node: str, cost: float | None) -> None:
        if cost is not None:
            self.file.click_costs.setdefault(node, cost)


def _check_size(nodes: int) -> None:
    if nodes > schema.MAX_NODES:
        raise TooLargeError(
            f"With its attributes and signals this has {nodes:,} nodes; the limit is "
            f"{schema.MAX_NODES}. Leave out some options."
        )
