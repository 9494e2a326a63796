"""What every reader is given."""

from dataclasses import dataclass, field
from functools import cached_property

from glossary.errors import SourceError
from glossary.notes import Note, make_note
from ingest.limits import MAX_TEXT_BYTES, MAX_UNPACKED_BYTES
from ingest.options import Options
from ingest.sources.discover import File
from ingest.sources.encoding import decode
from ingest.sources.settings import Settings
from ingest.tally import Tally

_ZIPPED = (".docx", ".epub", ".odt", ".xlsx")


@dataclass
class Input:
    """A file, and what the user says about it. `notes` gains what decoding it has to tell."""

    file: File
    settings: Settings
    options: Options
    limit: int = MAX_TEXT_BYTES
    notes: list[Note] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.file.name

    @cached_property
    def data(self) -> bytes:
        data = self.file.read(MAX_UNPACKED_BYTES if self.file.suffix in _ZIPPED else self.limit)
        if not data:
            raise SourceError(f"{self.name} is empty. Put the rules in it, or name another file.")
        return data

    @cached_property
    def text(self) -> str:
        decoded = decode(self.data, self.name, self.options.encoding or self.settings.encoding)
        if not decoded.is_unicode:
            self.notes.append(make_note("encoding", self.name, encoding=decoded.encoding))
        return decoded.text

    @cached_property
    def markup(self) -> str:
        """The text, if it is not too much for a parser."""
        Tally(self.name).add_markup(self.text)
        return self.text
