"""Standard output and standard error, set up once for every command."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager


class OutputError(Exception):
    """Standard output takes no more. Not an OSError, so that nothing blames another file."""


class _Output(io.TextIOWrapper):
    def write(self, text: str) -> int:
        try:
            return super().write(text)
        except OSError as error:
            raise self._given_up(error) from error

    def flush(self) -> None:
        try:
            super().flush()
        except OSError as error:
            raise self._given_up(error) from error

    def _given_up(self, error: OSError) -> OutputError:
        # Python flushes again as it exits, and would report the same failure in its own way.
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), self.fileno())
        return OutputError(
            f"The output was cut short: {error.strerror}. "
            "Check the disk or the program that it was sent to."
        )


@contextmanager
def standard_streams() -> Iterator[None]:
    # A pipe on Windows would otherwise get a code page that lacks most of a book's characters,
    # and an export's line endings would change.
    if isinstance(sys.stderr, io.TextIOWrapper):
        sys.stderr.reconfigure(encoding="utf-8", errors="replace", newline="")
    if not isinstance(plain := sys.stdout, io.TextIOWrapper):
        yield
        return
    sys.stdout = output = _Output(plain.buffer, "utf-8", "replace", "", plain.line_buffering)
    try:
        yield
    finally:
        output.flush()
        output.detach()
        sys.stdout = plain
