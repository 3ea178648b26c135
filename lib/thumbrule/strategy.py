"""What a discovered strategy offers, whichever task it is for."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from pathlib import Path

from thumbrule.showing import html_of
from thumbrule.storage import Stored, write_strategy


class Strategy(ABC):
    """What `thumbrule.discover` returns.

    Attributes
    ----------
    method : str
        The method that found it.
    robust : bool
        Whether it plans under the posterior, or takes the description as true.

    Examples
    --------
    >>> import thumbrule
    >>> thumbrule.discover(thumbrule.load("increasing"))
    <Strategy for 'Increasing variance': robust, method 'exact'>
    """

    method: str
    robust: bool

    @property
    @abstractmethod
    def subject(self) -> str:
        """What it is a strategy for."""

    @abstractmethod
    def stored(self) -> Stored:
        """All that its file holds."""

    @abstractmethod
    def next_click(self, seen: Mapping[str, float]) -> str | None:
        """What to look at next.

        Parameters
        ----------
        seen : mapping of str to float
            The values seen so far, by name, in the order clicked.

        Returns
        -------
        str or None
            A name, or None to stop.

        Examples
        --------
        >>> import thumbrule
        >>> strategy = thumbrule.discover(thumbrule.load("increasing"))
        >>> strategy.next_click({})
        'A3'
        >>> strategy.next_click({"A3": 48}) is None
        True
        """

    def save(self, path: str | Path) -> None:
        """Write one file, with the problem in it, for `thumbrule.load_strategy`.

        Parameters
        ----------
        path : str or Path
            By custom it ends in ``.safetensors``.

        Examples
        --------
        >>> import thumbrule
        >>> thumbrule.discover(thumbrule.load("increasing")).save("strategy.safetensors")
        """
        write_strategy(Path(path), self.stored())

    def __repr__(self) -> str:
        kind = "robust" if self.robust else "non-robust"
        return f"<Strategy for {self.subject}: {kind}, method {self.method!r}>"

    def _repr_html_(self) -> str | None:
        return html_of(self)
