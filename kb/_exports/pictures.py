"""The pictures of an export that is a folder, drawn as its pages come to need them."""

import hashlib
from collections.abc import Iterator

from kb._drawing import DrawingError, draw_picture
from kb._model.pictures import Picture


class PictureFiles:
    """A file is named for its content, so a picture that is shown twice is written once."""

    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._paths: dict[object, str | None] = {}
        self._taken: set[str] = set()
        self._waiting: dict[str, bytes] = {}

    def path(self, picture: Picture) -> str | None:
        """None for one that cannot be drawn, which stays a mark."""
        key = picture.original, picture.part
        if key not in self._paths:
            self._paths[key] = self._drawn(picture)
        return self._paths[key]

    def take(self) -> Iterator[tuple[str, bytes]]:
        """The files that are new since the last call."""
        waiting, self._waiting = self._waiting, {}
        self._taken |= waiting.keys()
        return iter(waiting.items())

    def _drawn(self, picture: Picture) -> str | None:
        try:
            image = draw_picture(picture).result()
        except DrawingError:
            return None
        name = hashlib.sha256(image.data).hexdigest()[:16]
        path = f"{self._folder}/{name}.{image.media_type.removeprefix('image/')}"
        if path not in self._taken:
            self._waiting[path] = image.data
        return path
