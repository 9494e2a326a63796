"""Writing a result so that it is there whole or not at all."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from glossary.errors import RulebinderError
from glossary.model.book import EXPORT_MANIFEST as MANIFEST

_DRAFT_PREFIX = ".rulebinder-"


def write_file(path: Path, chunks: Iterable[str]) -> None:
    try:
        if path.exists() and not path.is_file():
            # A pipe or a device cannot be replaced, only written to.
            _write(path, chunks)
            return
        target = _resolved(path)
        draft = target.with_name(f".{target.name}.{os.getpid()}.part")
        try:
            _write(draft, chunks)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise RulebinderError(
            f"{path} cannot be written: {error.strerror}. Name another file with -o."
        ) from error


def _resolved(path: Path) -> Path:
    """A loop of symbolic links is an OSError here, which it is not in `Path.resolve`."""
    with suppress(FileNotFoundError):
        path.stat()
    return path.resolve()


def _write(path: Path, chunks: Iterable[str]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.writelines(chunks)


def write_folder(path: Path, files: Iterable[tuple[str, bytes]]) -> None:
    """A folder that an earlier export made is brought up to date. Nobody's own file is touched."""
    try:
        target = _resolved(path)
        earlier = _made_earlier(path)
        is_new = not target.exists()
        target.mkdir(exist_ok=True)
        try:
            for abandoned in _drafts(target):
                shutil.rmtree(abandoned)
            with TemporaryDirectory(prefix=_DRAFT_PREFIX, dir=target) as scratch:
                draft, digests = Path(scratch) / "draft", {}
                draft.mkdir()
                for name, content in files:
                    (draft / name).parent.mkdir(parents=True, exist_ok=True)
                    (draft / name).write_bytes(content)
                    digests[name] = hashlib.sha256(content).hexdigest()
                _update(path, draft, earlier, digests)
        finally:
            if is_new and not any(target.iterdir()):
                target.rmdir()
    except OSError as error:
        raise RulebinderError(
            f"{path} cannot be written: {error.strerror}. Name another folder with -o."
        ) from error


def _drafts(folder: Path) -> set[Path]:
    """What killed exports left behind."""
    return {
        path
        for path in folder.glob(f"{_DRAFT_PREFIX}????????")
        if path.is_dir() and not path.is_symlink() and set(os.listdir(path)) <= {"draft"}
    }


def _made_earlier(folder: Path) -> dict[str, list[str]]:
    """The digests that each file may have: more than one after an interrupted export."""
    if not folder.exists() or (folder.is_dir() and set(folder.iterdir()) <= _drafts(folder)):
        return {}
    with suppress(OSError, ValueError):
        listed = json.loads((folder / MANIFEST).read_text(encoding="utf-8"))
        if isinstance(listed, dict):
            inside = folder.resolve()
            return {
                name: str(digests).split()
                for name, digests in listed.items()
                if Path(os.path.realpath(inside / name)).is_relative_to(inside)
            }
    raise RulebinderError(
        f"{folder} exists, and is not an earlier export. Name a new or empty folder with -o."
    )


def _update(
    folder: Path, draft: Path, earlier: dict[str, list[str]], digests: dict[str, str]
) -> None:
    """Everything is checked before anything is moved, and moving takes no space."""
    present = {
        name: hashlib.sha256((folder / name).read_bytes()).hexdigest()
        for name in earlier.keys() | digests.keys()
        if (folder / name).exists()
    }
    # Where case is ignored, a file whose name changes only in case is found under both names.
    either = earlier | {name: [*earlier.get(name, ()), new] for name, new in digests.items()}
    ours = {(name.casefold(), digest) for name in either for digest in either[name]}
    in_the_way = [
        folder / name
        for name, digest in present.items()
        if name in digests and (name.casefold(), digest) not in ours
    ]
    in_the_way += [
        path
        for path in _subfolders(folder, digests)
        if path.is_symlink() or (path.exists() and not path.is_dir())
    ]
    if in_the_way:
        raise RulebinderError(
            f"{min(in_the_way)} was written or changed by someone else. "
            "Move it away, or name another folder with -o."
        )
    stale = [name for name in present if name not in digests and present[name] in earlier[name]]
    (draft / MANIFEST).write_text(json.dumps(digests, indent=0), encoding="utf-8")
    # Until the last file has moved, the manifest owns both versions, so a kill disowns neither.
    interim = draft / f"{MANIFEST}.interim"
    interim.write_text(json.dumps({k: " ".join(v) for k, v in either.items()}), encoding="utf-8")
    interim.replace(folder / MANIFEST)
    for name in stale:
        (folder / name).unlink()
    for path in sorted(_subfolders(folder, stale), reverse=True):
        with suppress(OSError):  # It still holds something.
            path.rmdir()
    for name in [*digests, MANIFEST]:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (draft / name).replace(folder / name)


def _subfolders(folder: Path, names: Iterable[str]) -> set[Path]:
    return {folder / parent for name in names for parent in Path(name).parents[:-1]}
