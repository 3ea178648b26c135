"""Lines on a terminal that several stages share."""

import sys

CLEAR_LINE = "\r\033[K"


def say(line: str) -> None:
    """Print a line in one piece, over any stage's progress bar."""
    print(f"{CLEAR_LINE * sys.stdout.isatty()}{line}\n", end="", flush=True)


class Labelled:
    """A stream whose lines start with a stage's name."""

    def __init__(self, name: str) -> None:
        self.name, self.unfinished = name, ""

    def write(self, text: str) -> None:
        *lines, self.unfinished = (self.unfinished + text).split("\n")
        for line in lines:
            say(f"{self.name} | {line}")

    def flush(self) -> None:
        """An unfinished line waits for its end, or for `close`."""

    def close(self) -> None:
        if self.unfinished:
            self.write("\n")
