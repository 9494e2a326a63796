"""Writing an export to where the user asks."""

import os
from pathlib import Path
from typing import TextIO

from glossary.errors import RulebinderError
from kb._exports import Export
from kb._exports.atomic_write import write_file, write_folder
from kb._service import BinderFile


def write_export(binder: BinderFile, export: Export, to: Path | TextIO) -> None:
    if export.is_folder and not isinstance(to, Path):
        raise RulebinderError(f"The {export.format} format is a folder. Name one with -o.")
    with binder.queries() as queries:
        if not isinstance(to, Path):
            to.writelines(export.chunks(queries))
        elif os.path.exists(to) and to.samefile(binder.path):
            raise RulebinderError(f"{to} is the binder itself. Name another with -o.")
        elif export.is_folder:
            write_folder(to, export.files(queries))
        else:
            write_file(to, export.chunks(queries))
