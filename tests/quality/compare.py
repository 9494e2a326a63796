"""Shows what the working tree changes, against another commit, in a folder of books."""

import hashlib
import json
import os
import subprocess
import sys
import tarfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from getpass import getuser
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from typing import NamedTuple

import click

ROOT = Path(__file__).resolve().parents[2]
SNAPSHOT = Path("tests/quality/snapshot.py")
KINDS = (
    "entry gained",
    "entry lost",
    "parent changed",
    "merged",
    "split",
    "link gained",
    "link lost",
)


class Change(NamedTuple):
    """What was lost has the reason that the base gave for it, if the base has reason codes."""

    kind: str
    text: str
    reason: str | None


def changes(old, new):
    """The differences between two snapshots' passages, in reading order."""
    for label, passage in new.items():
        if label in old:
            yield from _changes_of(label, old[label], passage)
        else:
            yield Change("entry gained", label, passage["reason"])
            if passage["entry"] != label:
                yield Change("merged", f"{label} with {passage['entry']}", passage["entry_reason"])
    yield from (Change("entry lost", key, old[key]["reason"]) for key in old if key not in new)
    yield from _links_only_in(new, old, "link gained")
    yield from _links_only_in(old, new, "link lost")


def _changes_of(label, old, new):
    if old["parent"] != new["parent"]:
        before, after = (each["parent"] or "the top" for each in (old, new))
        yield Change("parent changed", f"{label} from {before} to {after}", new["reason"])
    if old["entry"] not in (label, new["entry"]):
        yield Change("split", f"{label} from {old['entry']}", new["entry_reason"])
    if new["entry"] not in (label, old["entry"]):
        yield Change("merged", f"{label} with {new['entry']}", new["entry_reason"])


def _links_only_in(ours, theirs, kind):
    for label, passage in ours.items():
        links = theirs[label]["links"] if label in theirs else ()
        unmatched = Counter((text, target) for text, target, _ in links)
        for text, target, reason in passage["links"]:
            unmatched[text, target] -= 1
            if unmatched[text, target] < 0:
                yield Change(kind, f'"{text}" in {label} to {target}', reason)


def report(name, old, new, limit):
    """A summary line for a book, then at most `limit` changes of each kind."""
    if old["refused"] or new["refused"]:
        before, after = (
            f"refused ({each['refused']})" if each["refused"] else "read" for each in (old, new)
        )
        yield f"{name}: still {after}" if before == after else f"{name}: was {before}, now {after}"
        return
    found = list(changes(old["passages"], new["passages"]))
    by_kind = {kind: each for kind in KINDS if (each := [c for c in found if c.kind == kind])}
    counts = ", ".join(f"{kind} {len(each)}" for kind, each in by_kind.items())
    yield f"{name}: {counts or 'no change'}"
    for kind, each in by_kind.items():
        for change in each[:limit]:
            yield f"  {kind}: {change.text} [{change.reason or 'no reason code'}]"
        if len(each) > limit > 0:
            yield f"  {kind}: {len(each) - limit} more"


def books_in(folder):
    """Each child is a book. One with a `source` folder is that folder, as in a test corpus."""
    return {
        child.name: child / "source" if (child / "source").is_dir() else child
        for child in sorted(folder.resolve().iterdir())
        if not child.name.startswith(".")
    }


def take_snapshot(tree, source):
    """In a process of its own, so that each tree imports its own packages."""
    has_own = (tree / SNAPSHOT).exists()
    script = [tree / SNAPSHOT, source] if has_own else [ROOT / SNAPSHOT, source, "--exported"]
    paths = os.pathsep.join(map(str, (tree, tree / "plugins")))
    done = subprocess.run(
        [sys.executable, "-P", *script],
        env=os.environ | {"PYTHONPATH": paths},
        capture_output=True,
        text=True,
    )
    if done.returncode:
        which = "working tree" if tree == ROOT else "base commit"
        raise click.ClickException(f"The {which} crashed on {source}:\n{done.stderr}")
    return json.loads(done.stdout)


def cached_snapshot(tree, commit, source):
    """A commit never changes, so its snapshot holds until the book or the snapshot script does."""
    # A single file's settings stand beside it.
    files = [source, source.parent / "rulebinder.toml", *sorted(source.rglob("*"))]
    stamps = [(f, f.stat().st_size, f.stat().st_mtime_ns) for f in files if f.is_file()]
    key = hashlib.sha256(repr((source, stamps)).encode() + (ROOT / SNAPSHOT).read_bytes())
    folder = Path(gettempdir()) / f"rulebinder-compare-{getuser()}"
    path = folder / f"{commit}-{key.hexdigest()[:16]}.json"
    if not path.exists():
        folder.mkdir(mode=0o700, exist_ok=True)
        partial = path.with_suffix(f".{os.getpid()}")
        partial.write_text(json.dumps(take_snapshot(tree, source)))
        partial.replace(path)
    return json.loads(path.read_text())


def _git(*args):
    return subprocess.run(["git", *args], cwd=ROOT, capture_output=True, check=True).stdout


def _commit(name):
    try:
        return (
            _git("rev-parse", "--verify", "--end-of-options", f"{name}^{{commit}}").decode().strip()
        )
    except subprocess.CalledProcessError:
        raise click.UsageError(f"There is no commit {name!r}. Try HEAD or main.") from None


@click.command(help=__doc__)
@click.argument("base")
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--book", "names", multiple=True, help="Compare only this child of the folder.")
@click.option("--limit", type=click.IntRange(0), default=10, help="Changes to list of each kind.")
def main(base, folder, names, limit):
    commit, books = _commit(base), books_in(folder)
    if not books:
        raise click.UsageError(f"{folder} is empty. Name a folder of books.")
    if unknown := [name for name in names if name not in books]:
        raise click.UsageError(f"{folder} has no book {unknown[0]!r}. It has: {', '.join(books)}.")
    with TemporaryDirectory() as tree, ThreadPoolExecutor() as pool:
        with tarfile.open(fileobj=BytesIO(_git("archive", commit))) as archive:
            archive.extractall(tree, filter="data")
        for name in names or books:
            old = pool.submit(cached_snapshot, Path(tree), commit, books[name])
            new = take_snapshot(ROOT, books[name])
            for line in report(name, old.result(), new, limit):
                # A book's titles must not send control codes to the terminal.
                click.echo("".join(char if char.isprintable() else " " for char in line))


if __name__ == "__main__":
    main()
