"""A word on why the first run after installing is slow."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from numba.core import event


class _Notice(event.Listener):  # type: ignore[misc, unused-ignore]
    said = False

    def on_start(self, event: object) -> None:
        if not self.said:
            self.said = True
            print("Compiling for this machine; later runs skip this ...", file=sys.stderr)

    def on_end(self, event: object) -> None:
        pass


@contextmanager
def announced() -> Iterator[None]:
    """Numba reports only what it doesn't find in its cache."""
    with event.install_listener("numba:compile", _Notice()):  # type: ignore[no-untyped-call, unused-ignore]
        yield
