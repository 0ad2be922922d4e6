"""Gives the lines of a text file or a Word document."""

import re
import zipfile
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import IO
from xml.etree import ElementTree

import chardet

from hearhear.errors import UserError
from hearhear.sources.limits import MOST_TEXT_BYTES
from hearhear.sources.unzip import BOUNDED_METHODS, DAMAGED_ZIP

# What Notepad saves: Unicode, or the code page of the language that Windows is set to.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp874"),
    *("cp932", "cp949", "gb18030", "big5hkscs"),
)
_MOST_XML_BYTES = 5 * MOST_TEXT_BYTES  # most of a document is markup
_SPACING = {"p": "\n", "br": "\n", "cr": "\n", "tab": "\t", "noBreakHyphen": "-"}


def read_lines(path: Path) -> list[str]:
    text = _document(path) if path.suffix.lower() == ".docx" else read_text(path)
    return re.split(r"\r*\n|\r", text)


def read_text(path: Path) -> str:
    content = _content(path)
    found = chardet.detect(content, max_bytes=MOST_TEXT_BYTES, include_encodings=_ENCODINGS)
    if not found["encoding"]:
        raise UserError(f"{path} is not text. Check that it is a transcript, and save it as UTF-8.")
    return content.decode(found["encoding"], "replace")


def _content(path: Path) -> bytes:
    try:
        if path.stat().st_size > MOST_TEXT_BYTES:
            raise UserError(f"{path} is over 20 MB, the limit for a transcript. Split it.")
        return path.read_bytes()
    except OSError as error:
        raise UserError(f"Cannot open {path}: {error.strerror}. Check the path.") from error


def _document(path: Path) -> str:
    try:
        with zipfile.ZipFile(BytesIO(_content(path))) as archive:
            body = archive.getinfo("word/document.xml")
            if body.file_size > _MOST_XML_BYTES or body.compress_type not in BOUNDED_METHODS:
                raise UserError(f"{path} is too large, or packed in an unusual way.")
            with archive.open(body) as file:
                return "".join(_pieces(file))
    except (*DAMAGED_ZIP, LookupError, ElementTree.ParseError) as error:
        raise UserError(
            f"{path} is damaged, or is not a Word document. Download it again."
        ) from error


def _pieces(xml: IO[bytes]) -> Iterator[str]:
    for _, element in ElementTree.iterparse(xml):
        tag = element.tag.rpartition("}")[2]
        yield (element.text or "") if tag == "t" else _SPACING.get(tag, "")
        element.clear()
