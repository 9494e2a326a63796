"""Makes the binder in `tests/binders` for the current format, until that format is released."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from kb import Binder
from kb._storage.connection import FORMAT_VERSION
from support.environment import ROOT

CORE = """\
<!-- A draft. -->

# Mishaps

A fumbled roll brings one of these:

**Stumble.** Lose your next move.

# Move

Cross one room, or climb one ladder.

# Lantern

It lights the room you stand in and burns a flask of oil every {}.

# Fights

## Dodge

Step aside from a blow.

# Chases

## Dodge

{}
"""
FILES = {
    "house.md": "# Stumble (replaces)\n\nLose your next two moves.\n",
    "secrets.md": "# The Snuffer\n\nIt creeps up on any lantern that is left alone.\n",
    "mar.md": "# Marea\n\nEl agua sube y baja con la luna y no se detiene por nadie.\n",
}
ALIASES = '[files."core.md".aliases]\nLantern = ["lamp"]\n'


def fill(binder, sources):
    for name, text in FILES.items():
        (sources / name).write_text(text, encoding="utf-8")
    core, settings = sources / "core.md", sources / "rulebinder.toml"
    core.write_text(CORE.format("day", "Duck down an alley to shake off pursuers."))
    binder.add(core, game="Lanterns", licence="Apache-2.0", credit="The Rulebinder project")
    core.write_text(CORE.format("hour", "Step aside from a blow, as ever."))
    settings.write_text(f'[files."core.md"]\nmerge = [["Dodge"]]\n{ALIASES}')
    binder.add(core, game="Lanterns")
    binder.add(sources / "house.md", game="Lanterns", layer="house")
    binder.add(sources / "mar.md", game="Mareas")


def main():
    folder = ROOT / "tests" / "binders" / f"format-{FORMAT_VERSION}"
    folder.mkdir(exist_ok=True)
    (folder / "binder.db").unlink(missing_ok=True)
    with TemporaryDirectory() as sources, Binder(folder / "binder.db") as binder:
        fill(binder, Path(sources))
        binder.export(folder / "export.json")
    shutil.rmtree(folder / "binder.originals")


if __name__ == "__main__":
    main()
