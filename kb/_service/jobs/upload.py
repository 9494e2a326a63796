"""A temporary folder for the files that a browser sends, under names that stay inside it."""

import re
import shutil
import tempfile
from pathlib import Path
from typing import BinaryIO, NamedTuple

from glossary.errors import SourceError
from ingest.limits import MAX_FILES, MAX_NESTING, MEGABYTE


class Limit(NamedTuple):
    bytes: int

    @property
    def text(self) -> str:
        return f"{self.bytes / (1000 * MEGABYTE):g} GB"

    @property
    def refusal(self) -> str:
        return f"That is more than {self.text}, the most at one time. Add fewer or smaller files."


LIMIT = Limit(1000 * MEGABYTE)

# It has no suffix, so that its format is told from its text.
_PASTED = "Pasted text"
# What some system takes for a separator or a drive, or refuses. A lone `-` is standard input.
_UNSAFE = re.compile(r'[\x00-\x1f\\:*?"<>|]|^-$')


class Upload:
    """Whoever makes one must `discard` it, or give its `folder` to a job."""

    def __init__(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="rulebinder-upload-"))
        self.names: list[str] = []

    def create(self, name: str) -> BinaryIO:
        """`name` is a path within what the user chose, with `/` between its steps."""
        steps = [_UNSAFE.sub("_", step) for step in name.split("/")]
        # Windows ignores the dots and spaces at the end of a name.
        if len(steps) > MAX_NESTING or not all(step.strip(". ") for step in steps):
            raise SourceError(f"“{name}” cannot be a file's name. Rename it, and choose it again.")
        if len(self.names) == MAX_FILES:
            raise SourceError(f"That is more than {MAX_FILES:,} files. Choose a smaller folder.")
        path = self.folder.joinpath(*steps)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            file = path.open("xb")
        except (FileExistsError, NotADirectoryError) as error:
            raise SourceError(f"Two files are called “{name}”. Add them one at a time.") from error
        self.names.append(name)
        return file

    def paste(self, text: str) -> None:
        try:
            with self.create(_PASTED) as file:
                file.write(text.encode())
        except OSError as error:
            raise unstored(error) from error

    def describe(self) -> str:
        first, *others = dict.fromkeys(name.partition("/")[0] for name in self.names)
        return f"{first} and {len(others):,} more" if others else first

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)


def unstored(error: OSError) -> SourceError:
    return SourceError(
        f"The files could not be stored ({error.strerror}). Check their names, and the free space "
        "on the computer that runs this site."
    )
