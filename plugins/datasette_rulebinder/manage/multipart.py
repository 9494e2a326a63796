"""Receiving a form with files. They go to disk piece by piece, and are never held in memory."""

import asyncio
import hashlib
from collections import defaultdict
from typing import Any, BinaryIO

from python_multipart.exceptions import FormParserError
from python_multipart.multipart import MultipartParser, parse_options_header

from datasette_rulebinder.manage.upload_token import CONTENT_TYPE
from glossary.errors import RulebinderError
from kb._service.jobs import upload

_MOST_TEXT = 20_000_000  # bytes in the fields that are not files: a long book, pasted
_MOST_FIELDS = 100
_CUT = "The upload was cut off, so nothing was added. Try again."


class Receiver:
    """After a `refusal` it reads on without storing, so that the form can be shown as it was.

    `digest` covers all that was sent but the parts' boundaries, which differ each time.
    """

    def __init__(self, into: upload.Upload) -> None:
        self.refusal: RulebinderError | None = None
        self.digest = hashlib.sha256()
        self._upload = into
        self._fields: dict[str, bytearray] = defaultdict(bytearray)
        self._header, self._disposition = bytearray(), b""
        self._field: bytearray | None = None
        self._file: BinaryIO | None = None
        self._is_complete = False

    @property
    def fields(self) -> dict[str, list[str]]:
        return {name: [text.decode(errors="replace")] for name, text in self._fields.items()}

    async def receive(self, request: Any) -> None:
        stated = request.headers.get("content-length", "")
        size, has_more = 0, True
        try:
            parser = self._parser(request.scope.get(CONTENT_TYPE))
            while has_more:
                message = await request.receive()
                piece, has_more = message.get("body", b""), message.get("more_body", False)
                size += len(piece)
                if max(size, int(stated) if stated.isdecimal() else 0) > upload.LIMIT.bytes:
                    self._refuse(RulebinderError(upload.LIMIT.refusal))
                await asyncio.to_thread(parser.write, piece)
        except FormParserError as error:
            raise RulebinderError("That upload was garbled. Choose the files again.") from error
        finally:
            self._close_file()
        if not self._is_complete:
            raise RulebinderError(_CUT)

    def _parser(self, content_type: bytes | None) -> MultipartParser:
        kind, options = parse_options_header(content_type)
        if kind != b"multipart/form-data" or not options.get(b"boundary"):
            raise RulebinderError("That form held no files. Choose some, and press “Add”.")
        return MultipartParser(
            options[b"boundary"],
            {
                "on_header_field": lambda data, start, end: self._header.extend(data[start:end]),
                "on_header_value": lambda data, start, end: self._header.extend(data[start:end]),
                "on_header_end": self._end_header,
                "on_headers_finished": self._start_part,
                "on_part_data": lambda data, start, end: self._take(data[start:end]),
                "on_part_end": self._close_file,
                "on_end": self._end,
            },
        )

    def _end_header(self) -> None:
        name = b"content-disposition"
        if self._header.lower().startswith(name):
            self._disposition = bytes(self._header[len(name) :])
        self._header.clear()

    def _start_part(self) -> None:
        self.digest.update(self._disposition)
        options = parse_options_header(self._disposition)[1]
        self._disposition, self._field = b"", None
        if b"filename" not in options:
            self._field = self._fields[options.get(b"name", b"").decode(errors="replace")]
        elif options[b"filename"] and not self.refusal:  # An empty chooser sends an empty name.
            try:
                self._file = self._upload.create(options[b"filename"].decode(errors="replace"))
            except RulebinderError as error:
                self._refuse(error)
            except OSError as error:
                self._refuse(upload.unstored(error))
        self._limit_fields()

    def _take(self, piece: bytes) -> None:
        self.digest.update(piece)
        if self._field is not None:
            self._field += piece
            self._limit_fields()
        elif self._file:
            try:
                self._file.write(piece)
            except OSError as error:
                self._refuse(upload.unstored(error))

    def _limit_fields(self) -> None:
        if len(self._fields) > _MOST_FIELDS or sum(map(len, self._fields.values())) > _MOST_TEXT:
            raise RulebinderError(
                "That is too much text to paste. Save it as a file, and add that."
            )

    def _close_file(self) -> None:
        file, self._file = self._file, None
        try:
            if file:
                file.close()
        except OSError as error:
            self._refuse(upload.unstored(error))

    def _refuse(self, error: RulebinderError) -> None:
        self.refusal = self.refusal or error
        self._close_file()

    def _end(self) -> None:
        self._is_complete = True
