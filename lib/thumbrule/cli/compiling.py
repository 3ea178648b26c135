"""The first run after installing: a word on why it is slow, and a second core for it."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from numba.core import event


class _Notice(event.Listener):  # type: ignore[misc, unused-ignore]
    def __init__(self, ahead: str | None, cleanup: ExitStack) -> None:
        self.said, self.ahead, self.cleanup = False, ahead, cleanup

    def on_start(self, event: object) -> None:
        if self.said:
            return
        self.said = True
        print("Compiling for this machine; later runs skip this ...", file=sys.stderr)
        if self.ahead:
            # Whatever it fails to put in the cache is compiled here, so its errors don't matter.
            command = [sys.executable, "-P", "-m", self.ahead]
            process = self.cleanup.enter_context(
                subprocess.Popen(command, stderr=subprocess.DEVNULL)
            )
            self.cleanup.callback(process.kill)

    def on_end(self, event: object) -> None:
        pass


@contextmanager
def announced(ahead: str | None = None) -> Iterator[None]:
    """Numba reports only what it doesn't find in its cache.

    A second process then runs the module `ahead`, to compile kernels that are needed later.
    """
    with ExitStack() as cleanup, event.install_listener("numba:compile", _Notice(ahead, cleanup)):
        yield
