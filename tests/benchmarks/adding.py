"""`rulebinder add` as a whole process, against an earlier commit and against Whoosh's indexing."""

import resource
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from benchmarks.commits import ROOT, checked_out, environment_for
from benchmarks.generated import Rulebook
from benchmarks.pdf import generated_pdf
from benchmarks.peers import whoosh_index

TURNS = 5


def run(options, folder):
    checked_out(options.base, folder / "base")
    text = options.source or Rulebook(max(20, round(1000 * options.size))).write(folder / "book")
    for source in (text, options.pdf or generated_pdf(folder / "book.pdf")):
        # Taking turns spreads any other load on the machine over all three.
        turns = [_turn(source.resolve(), folder) for _ in range(1 + TURNS)]
        # The first turn compiles the code.
        base, ours, whoosh = zip(*turns[1:], strict=True)
        print(f"{source}; medians of {TURNS} turns")
        _show("working tree", ours)
        _show(options.base, base, ours)
        _show("Whoosh, indexing only", whoosh, ours)


def _turn(source, folder):
    with TemporaryDirectory(dir=folder) as name:
        here, cache = Path(name), folder / "bytecode"
        base = _timed(_add, folder / "base", source, here / "base.db", cache)
        ours = _timed(_add, ROOT, source, here / "ours.db", cache)
        with closing(sqlite3.connect(here / "ours.db")) as conn:
            return base, ours, _timed(whoosh_index, conn, here / "whoosh")


def _add(tree, source, binder, cache):
    environment = environment_for(tree, cache)
    command = [sys.executable, "-P", "-c", "from kb._cli import main; main()", "add", source]
    done = subprocess.run([*command, "--db", binder], env=environment, capture_output=True)
    if done.returncode:
        sys.exit(f"{tree} could not add {source}:\n{done.stderr.decode()}")


def _timed(job, *arguments):
    """Seconds on the clock, and seconds of CPU time in all its processes."""
    start, used = perf_counter(), _cpu_time()
    job(*arguments)
    return perf_counter() - start, _cpu_time() - used


def _cpu_time():
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def _show(label, times, ours=None):
    wall, cpu = map(median, zip(*times, strict=True))
    line = f"  {label:22} {wall:6.2f} s, CPU {cpu:6.2f} s"
    if ours:
        wall, cpu = (median(a[n] / b[n] for a, b in zip(ours, times, strict=True)) for n in (0, 1))
        line += f"  the working tree takes {wall:.2f} times as long, CPU {cpu:.2f}"
    print(line, flush=True)
