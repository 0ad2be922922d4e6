"""Reads a published corpus from its zip file or from an unpacked folder."""

import zipfile
import zlib
from pathlib import Path
from xml.etree import ElementTree

from hearhear.errors import UserError


class Archive:
    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self._root = path if path.is_dir() else zipfile.Path(path)
        except (OSError, zipfile.BadZipFile) as error:
            raise UserError(f"Cannot open {path} as a zip file or a folder: {error}.") from error

    def names(self, folder: str) -> list[str]:
        if not self.has(f"{folder}/"):
            raise UserError(f"{self.path} has no folder {folder}. Is it the right corpus?")
        return sorted(file.name for file in (self._root / folder).iterdir())

    def has(self, name: str) -> bool:
        return (self._root / name).exists()

    def read(self, name: str) -> bytes:
        if not self.has(name):
            raise self.fault(name, "it is missing")
        try:
            return (self._root / name).read_bytes()
        except (OSError, zipfile.BadZipFile, zlib.error) as error:
            raise self.fault(name, str(error)) from error

    def xml(self, name: str) -> ElementTree.Element:
        try:
            return ElementTree.fromstring(self.read(name))
        except ElementTree.ParseError as error:
            raise self.fault(name, str(error)) from error

    def fault(self, name: str, cause: str) -> UserError:
        return UserError(f"Cannot read {name} in {self.path}: {cause}. Fetch a fresh copy.")
