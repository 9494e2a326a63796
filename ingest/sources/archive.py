"""Zip files, read within limits. A member's name never becomes a path on the disk."""

import io
import lzma
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO
from xml.etree.ElementTree import Element, ParseError

from glossary.errors import SourceError
from ingest.limits import MAX_FILES, MAX_TEXT_BYTES, MAX_UNPACKED_BYTES, MEGABYTE, too_large

_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError)
_UTF8_FLAG = 0x800


def _name(member: zipfile.ZipInfo) -> str:
    """Many programs write names in UTF-8 without saying so."""
    if not member.flag_bits & _UTF8_FLAG:
        with suppress(UnicodeError):
            return member.filename.encode("cp437").decode()
    return member.filename


class Archive:
    """`file` is the archive's name for errors."""

    def __init__(self, content: bytes | Path | BinaryIO, file: str) -> None:
        self.file = file
        self._allowance = MAX_UNPACKED_BYTES
        try:
            self._zip = zipfile.ZipFile(
                io.BytesIO(content) if isinstance(content, bytes) else content
            )
        except (*_DAMAGE, NotImplementedError) as error:
            raise self.damaged() from error
        self.members = {_name(info): info for info in self._zip.infolist() if not info.is_dir()}
        if len(self.members) > MAX_FILES:
            raise SourceError(f"{file} holds more than {MAX_FILES:,} files. Pack only the rules.")

    def damaged(self, detail: str = "") -> SourceError:
        return SourceError(
            f"{self.file} is damaged, cut short or not what its name says{detail}. "
            "Save or download it again."
        )

    def read(self, name: str, limit: int = MAX_TEXT_BYTES) -> bytes:
        if name not in self.members:
            raise self.damaged(f": it lacks {name}")
        size = self.members[name].file_size
        self._allowance -= size
        if size > limit or self._allowance < 0:
            raise too_large(self.file, limit if size > limit else MAX_UNPACKED_BYTES)
        return b"".join(self.chunks(name))

    def chunks(self, name: str) -> Iterator[bytes]:
        try:
            with self._zip.open(self.members[name]) as member:
                # A little at a time stops a member that lies about its size.
                while chunk := member.read(MEGABYTE):
                    yield chunk
        except (RuntimeError, NotImplementedError) as error:
            raise SourceError(
                f"{self.file} has a password or an unusual compression. Unpack it, and add that."
            ) from error
        except _DAMAGE as error:
            raise self.damaged() from error

    def xml(self, name: str) -> Element:
        from defusedxml import DefusedXmlException, ElementTree

        try:
            root: Element = ElementTree.fromstring(self.read(name))
        except DefusedXmlException as error:
            raise SourceError(
                f"{self.file} declares XML entities, which are never expanded. "
                "Open it in the program that made it, and save it again."
            ) from error
        except (ParseError, LookupError, ValueError) as error:
            raise self.damaged(f": {name} is not XML") from error
        return root
