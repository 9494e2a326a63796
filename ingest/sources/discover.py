"""The files of a source, whether it is a file, a folder, a zip or standard input."""

import hashlib
import os
import re
import stat
import sys
import tempfile
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import takewhile
from pathlib import Path, PurePosixPath
from typing import Any, BinaryIO

from glossary.errors import SourceError
from glossary.model.book import EXPORT_MANIFEST, SETTINGS_FILE
from glossary.notes import Note, make_note
from ingest.limits import MAX_FILES, MAX_TEXT_BYTES, MAX_UNPACKED_BYTES, MEGABYTE, too_large
from ingest.sources.settings import SettingsFile

STANDARD_INPUT = "-"
PICTURE_SUFFIXES = (
    *(".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".tif", ".tiff", ".avif"),
    *(".svg", ".emf", ".wmf"),
)
_NUMBER_WIDTH = 20  # numbers in file names are padded to this, which even a timestamp fits
_PARENTS = 2  # enough for game/source/download.md
_VAULT_SETTINGS = ".obsidian"
_EXPORTED = "is a folder that Rulebinder exported."
# What operating systems, editors and browsers leave lying about. None of it is the user's text.
_JUNK = re.compile(r"^\.|^~\$|^__MACOSX$|^Thumbs\.db$|^desktop\.ini$|^node_modules$")


@dataclass(frozen=True, slots=True)
class File:
    """`name` is its path within the source: what passages, notes and errors call it."""

    name: str
    open: Callable[[], BinaryIO]
    origin: str

    @property
    def stem(self) -> str:
        return PurePosixPath(self.name).stem

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    def read(self, limit: int = MAX_TEXT_BYTES) -> bytes:
        try:
            with self.open() as stream:
                data = stream.read(limit + 1)
        except OSError as error:
            raise SourceError(unreadable(self.name, error)) from error
        if len(data) > limit:
            raise too_large(self.name, limit)
        return data


@dataclass(frozen=True, slots=True)
class Source:
    """What the user named. A folder or a zip `is_folder`; anything else has one file.

    `parents` are the names of the folders just above it, nearest first. `picture` gives the
    file of a name, if it is within the source, or in the folder of a source that is one file.
    `pictures` are the names that are known without looking.
    """

    path: Path
    name: str
    origin: str
    files: list[File]
    settings: SettingsFile = field(default_factory=SettingsFile)
    is_folder: bool = False
    skipped: list[Note] = field(default_factory=list)
    is_vault: bool = False
    is_export: bool = False
    parents: tuple[str, ...] = ()
    picture: Callable[[str], File | None] = lambda name: None
    pictures: Sequence[str] = ()


def find_files(path: Path) -> Source:
    if str(path) == STANDARD_INPUT:
        return _standard_input()
    return replace(_named(path), parents=_parents(path))


def sources_in(folder: Path) -> list[str]:
    """What was given together, less the pictures and settings that only go with the rest."""
    names = sorted(filter(_is_wanted, os.listdir(folder)))
    books = [
        name
        for name in names
        if not name.lower().endswith(PICTURE_SUFFIXES) and not _is_saved_with_page(name, names)
    ]
    return books or names


def source_record(source: Source, files: list[File], is_folder: bool) -> dict[str, Any]:
    """What `recorded_source` needs to make a source of these files again. It holds no path."""
    return {
        "name": source.name if is_folder else files[0].stem,
        "is_folder": is_folder,
        "is_vault": source.is_vault,
        "settings": source.settings.table_for(file.name for file in files),
    }


def recorded_source(record: dict[str, Any], files: list[File]) -> Source:
    name = str(record["name"])
    settings = SettingsFile.from_table(record["settings"], f"The stored {SETTINGS_FILE} of {name}")
    is_folder, is_vault = bool(record["is_folder"]), bool(record["is_vault"])
    texts = [file for file in files if file.suffix not in PICTURE_SUFFIXES] or files
    source = Source(Path(texts[0].name), name, "", texts, settings, is_folder, is_vault=is_vault)
    return _with_pictures(source, files)


def _with_pictures(source: Source, files: list[File]) -> Source:
    pictures = {file.name: file for file in files if file.suffix in PICTURE_SUFFIXES}
    return replace(source, picture=pictures.get, pictures=list(pictures))


def _within(folder: Path, name: str) -> File | None:
    """A link may lead to another picture in the folder, and nowhere else."""
    if not os.path.isfile(folder / name):
        return None
    real = Path(os.path.realpath(folder / name))
    is_inside = real.is_relative_to(os.path.realpath(folder))
    is_picture = real.suffix.lower() in PICTURE_SUFFIXES
    return _on_disk(folder / name, folder) if is_inside and is_picture else None


def _parents(path: Path) -> tuple[str, ...]:
    """The home folder and those above it are named for no book."""
    general = (Path(os.path.expanduser("~")), Path(tempfile.gettempdir()))
    nearest = Path(os.path.abspath(path)).parents[:_PARENTS]
    own = takewhile(lambda folder: not any(g.is_relative_to(folder) for g in general), nearest)
    return tuple(_printable(folder.name) for folder in own)


def _named(path: Path) -> Source:
    try:
        if stat.S_ISDIR(path.stat().st_mode):
            source = _folder(path)
            return replace(_with_pictures(source, source.files), picture=partial(_within, path))
        file = _on_disk(path, path.parent)
        if file.suffix == ".zip":
            source = _zip(path, file)
            return _with_pictures(source, source.files)
        source = Source(path, file.stem, file.origin, [file], _settings_in(path.parent))
        return replace(source, picture=partial(_within, path.parent))
    except (FileNotFoundError, NotADirectoryError) as error:
        raise SourceError(f"{path} does not exist. Check the name and the folder.") from error
    except OSError as error:
        raise SourceError(unreadable(str(path), error)) from error


def _digest(place: bytes) -> str:
    return hashlib.sha256(place).hexdigest()


def _printable(name: str) -> str:
    """A file name without the undecodable bytes that a binder could not store."""
    return os.fsencode(name).decode(errors="replace")


def _on_disk(path: Path, folder: Path) -> File:
    name = _printable(path.relative_to(folder).as_posix())
    return File(name, lambda: path.open("rb"), _digest(os.fsencode(os.path.realpath(path))))


def _settings_in(folder: Path) -> SettingsFile:
    path = folder / SETTINGS_FILE
    return (
        SettingsFile(_on_disk(path, folder).read(), str(path)) if path.is_file() else SettingsFile()
    )


def _standard_input() -> Source:
    # Its content is its place, so that one paste never replaces another unasked.
    copy = _spooled(iter(partial(sys.stdin.buffer.read, MEGABYTE), b""), "Standard input")
    origin = hashlib.file_digest(copy, "sha256").hexdigest()  # type: ignore[call-overload]

    def opened() -> BinaryIO:
        stream = open(os.dup(copy.fileno()), "rb")  # noqa: SIM115
        stream.seek(0)
        return stream

    return Source(Path(STANDARD_INPUT), "stdin", origin, [File("stdin", opened, origin)])


def _spooled(chunks: Iterable[bytes], name: str) -> BinaryIO:
    """A nameless temporary file, since a PDF must be read out of order and may be mostly art."""
    copy = tempfile.TemporaryFile()  # noqa: SIM115
    for chunk in chunks:
        copy.write(chunk)
        if copy.tell() > MAX_UNPACKED_BYTES:
            copy.close()
            raise too_large(name, MAX_UNPACKED_BYTES)
    copy.seek(0)
    return copy


def _folder(folder: Path) -> Source:
    files: list[File] = []
    skipped: list[Note] = []

    def skip(path: Path, reason: str) -> None:
        name = _printable(path.relative_to(folder).as_posix())
        skipped.append(skipped_file(name, f"{name} {reason}"))

    def skip_closed(error: OSError) -> None:
        skip(Path(error.filename), unreadable("", error).lstrip())

    for parent, folders, names in os.walk(folder, onerror=skip_closed):
        folders[:] = sorted(name for name in folders if not _JUNK.match(name))
        for name in [n for n in folders if _is_saved_with_page(n, names)]:
            folders.remove(name)
            skip(Path(parent, name), "holds the parts of a saved page, which need no reading.")
        for name in [n for n in folders if os.path.isfile(Path(parent, n, EXPORT_MANIFEST))]:
            folders.remove(name)
            skip(Path(parent, name), _EXPORTED)
        for path in (Path(parent, name) for name in sorted(names) if _is_wanted(name)):
            if path.is_file():
                files.append(_on_disk(path, folder))
            else:
                skip(path, "is not an ordinary file.")
        if len(files) > MAX_FILES:
            raise SourceError(f"{folder} holds more than {MAX_FILES:,} files. Name a smaller one.")
    name = _printable(Path(os.path.abspath(folder)).name)
    origin = _digest(os.fsencode(os.path.realpath(folder)))
    files.sort(key=_natural)
    is_vault = (folder / _VAULT_SETTINGS).is_dir()
    is_export = (folder / EXPORT_MANIFEST).is_file()
    return Source(
        folder, name, origin, files, _settings_in(folder), True, skipped, is_vault, is_export
    )


def _zip(path: Path, file: File) -> Source:
    from ingest.sources.archive import Archive

    archive = Archive(path, file.name)
    if sum(member.file_size for member in archive.members.values()) > MAX_UNPACKED_BYTES:
        raise too_large(file.name, MAX_UNPACKED_BYTES)
    parts = {member: member.replace("\\", "/").split("/") for member in archive.members}
    outside = [member for member, steps in parts.items() if ".." in steps or not steps[0]]
    parts = {
        member: [step for step in steps if step != "."]
        for member, steps in parts.items()
        if ".." not in steps and steps[0]
    }
    marked = [steps[:-1] for steps in parts.values() if steps[-1:] == [EXPORT_MANIFEST]]
    parts = {member: steps for member, steps in parts.items() if not any(map(_JUNK.match, steps))}
    # Most zips wrap their files in one folder, which is no part of their names.
    wrapped = len({s[0] for s in parts.values()}) == 1 and all(len(s) > 1 for s in parts.values())
    names = {"/".join(steps[wrapped:]): member for member, steps in parts.items()}
    exports = tuple(sorted(f"{'/'.join(steps[wrapped:])}/" for steps in marked if steps[wrapped:]))

    def opened(member: str) -> BinaryIO:
        return _spooled(archive.chunks(member), member)

    files = [
        File(name, partial(opened, member), _digest(f"{file.origin}/{name}".encode()))
        for name, member in names.items()
        if _is_wanted(name.rpartition("/")[2]) and not name.startswith(exports)
    ]
    settings = _settings_in(path.parent)
    if SETTINGS_FILE in names:
        settings = SettingsFile(archive.read(names[SETTINGS_FILE]), f"{path}: {SETTINGS_FILE}")
    skipped = [skipped_file(name, f"{name} points outside the zip.") for name in outside]
    skipped += [skipped_file(name, f"{name} {_EXPORTED}") for name in exports]
    files.sort(key=_natural)
    is_vault = any(f"{_VAULT_SETTINGS}/" in member for member in archive.members)
    is_export = len(marked) > len(exports)
    return Source(path, file.stem, file.origin, files, settings, True, skipped, is_vault, is_export)


def _is_saved_with_page(folder: str, beside: list[str]) -> bool:
    """A browser saves a page's pictures and frames beside it."""
    return folder.endswith("_files") and f"{folder.removesuffix('_files')}.html" in beside


def _is_wanted(name: str) -> bool:
    return name != SETTINGS_FILE and not _JUNK.match(name)


def _natural(file: File) -> tuple[list[list[str]], str]:
    """Puts `2-combat` before `10-magic`, and `combat` before `combat-2`."""
    steps = file.name.casefold().removesuffix(file.suffix).split("/")
    pieces = [re.split(r"(\d+)", step) for step in steps]
    return [
        [p.zfill(_NUMBER_WIDTH) if p.isdigit() else p for p in step] for step in pieces
    ], file.name


def tidy_name(stem: str) -> str:
    """`Core Rules` for `02_core-rules`."""
    stem = unicodedata.normalize("NFC", stem)
    name = " ".join(re.sub(r"^\d{1,3}[-_. ]+(?=\D)", "", stem).replace("_", " ").split())
    if " " not in name:
        name = " ".join(name.replace("-", " ").split())
    if name.islower():
        name = " ".join(word.capitalize() for word in name.split())
    return name or "Book"


def unreadable(name: str, error: OSError) -> str:
    return f"{name} cannot be read ({error.strerror}). Check its name and its permissions."


def skipped_file(name: str, reason: str) -> Note:
    return make_note("skipped-file", name, reason=reason)
