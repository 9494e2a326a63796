"""Bytes to clean text, so that no later stage meets an encoding or a line ending."""

import codecs
import re
import unicodedata
from typing import NamedTuple

from glossary.errors import Question, SourceError

# What editors, spreadsheets and web sites save. With its DOS, mainframe and regional Mac code
# pages allowed too, chardet takes the apostrophe of a short English text for a Czech letter.
_DETECTABLE = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *("utf-32", "utf-32-le", "utf-32-be"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp1258"),
    *("iso8859-1", "iso8859-2", "iso8859-5", "iso8859-7", "iso8859-9", "iso8859-15"),
    *("mac-roman", "koi8-r", "koi8-u", "cp874"),
    *("cp932", "euc-jp", "iso-2022-jp", "euc-kr", "cp949", "gb18030", "big5"),
)
_LINE_END = re.compile("\r\n?|[\x0b\x0c\x85\u2028\u2029]")
_ODD_SPACE = re.compile("[\u00a0\u2000-\u200a\u202f\u205f]")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f]")
_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]*m")
# Colour codes, and the end mark of DOS. In a short file, chardet takes them for binary data.
_TERMINAL_BYTES = re.compile(_TERMINAL_COLOUR.pattern.encode() + rb"|(?<=\n)\x1a\Z")
_CONTROL_BYTES = bytes(set(range(32)) - set(b"\t\n\r"))
_INVISIBLE = re.compile("[\u00ad\u200b\u2060\ufeff\ud800-\udfff]")


class Decoded(NamedTuple):
    text: str
    encoding: str

    @property
    def is_unicode(self) -> bool:
        """Other encodings cannot be told apart for certain, so the user should hear of them."""
        return codecs.lookup(self.encoding).name.startswith(("utf", "ascii"))


def decode(data: bytes, file: str, encoding: str | None = None) -> Decoded:
    """`encoding` is one that the user named, and `check_encoding` passed."""
    encoding = encoding or _detected(data, file)
    try:
        text = cleaned(_TERMINAL_COLOUR.sub("", data.decode(encoding)))
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise SourceError(
            f"{file}, line {line}, is not valid {encoding}.",
            "Name its encoding with --encoding, or save it as UTF-8.",
            question=Question("encoding"),
        ) from error
    if not text.strip():
        raise SourceError(f"{file} is empty. Put the rules in it, or name another file.")
    return Decoded(text, encoding)


def check_encoding(name: str, given_by: str) -> None:
    try:
        # Unlike `codecs.lookup`, this refuses codecs that are not for text, such as base64.
        "a".encode(name)
    except (LookupError, ValueError) as error:
        raise SourceError(
            f"{given_by} names an unknown encoding, {name!r}. "
            "Use one such as utf-8, windows-1252, mac-roman or shift_jis."
        ) from error


def cleaned(text: str) -> str:
    """For text that arrives already decoded, from a cell, an element or an escape sequence."""
    if text.replace("\n", "").isprintable():
        return unicodedata.normalize("NFC", text)
    text = _ODD_SPACE.sub(" ", _LINE_END.sub("\n", text))
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", _CONTROL.sub("", text)))


def _is_plain_utf8(data: bytes) -> bool:
    """Most files are, and chardet takes longer to load than they do to read."""
    declares = b"charset" in data.lower() or b"coding" in data
    if declares or len(data.translate(None, _CONTROL_BYTES)) < len(data):
        return False
    return data.decode(errors="replace").encode() == data


def _detected(data: bytes, file: str) -> str:
    if _is_plain_utf8(data):
        return "utf-8"
    import chardet

    data = _TERMINAL_BYTES.sub(b"", data)
    # By default it reads only the start, and a file with one late `É` would pass for ASCII.
    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_DETECTABLE)
    encoding = found["encoding"]
    if not encoding:
        raise SourceError(
            f"{file} holds binary data, not text. Save it as plain text or Markdown.",
            "If it is text, name its encoding with --encoding.",
        )
    # A page that declares Latin-1 means its Windows superset, as the HTML standard says.
    return "Windows-1252" if encoding == "ISO-8859-1" else encoding
