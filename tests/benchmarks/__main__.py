"""python -m benchmarks [NAME...] [--source PATH] [--queries FILE]... [--pdf FILE]"""

import argparse
import os
import platform
import sqlite3
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

# Each is a module here with a function `run(options, folder)` that prints its figures.
BENCHMARKS = ("adding", "changes", "pdf", "search", "scale", "growth", "load")
RELEASED = "1de766f"


def main():
    parser = argparse.ArgumentParser(prog="make bench ARGS=", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(BENCHMARKS))
    parser.add_argument("--source", type=Path, help="a book, in place of a generated one")
    parser.add_argument("--queries", type=Path, action="append", help='JSON Lines of {"q": …}')
    parser.add_argument("--pdf", type=Path, help="a PDF, in place of a generated one")
    parser.add_argument("--base", default=RELEASED, help="the commit to compare with")
    parser.add_argument("--binder", type=Path, help="for load: one with games `game` and `hoard`")
    parser.add_argument("--part", action="append", help="of scale, growth or load: only this one")
    parser.add_argument("--size", type=float, default=1, help="0.1 makes inputs a tenth as large")
    options = parser.parse_args()
    if unknown := set(options.names) - set(BENCHMARKS):
        parser.error(f"there is no benchmark {', '.join(unknown)}")
    print(
        f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}, "
        f"SQLite {sqlite3.sqlite_version}"
    )
    for name in options.names or BENCHMARKS:
        print(f"\n{name}")
        with TemporaryDirectory() as folder:
            import_module(f"benchmarks.{name}").run(options, Path(folder))


if __name__ == "__main__":
    main()
