"""Follows the links between the XML files of the NITE toolkit, in which AMI is published."""

import re
from xml.etree.ElementTree import Element

from hearhear_export.corpus.archive import Archive

_NITE = "{http://nite.sourceforge.net/}"


def identifier(element: Element) -> str:
    return element.get(f"{_NITE}id", "")


class Documents:
    """The files read so far, with their elements found by id."""

    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._places: dict[str, tuple[list[Element], int]] = {}
        self._files: dict[Element, str] = {}

    def load(self, name: str, *, optional: bool = False) -> list[Element]:
        """Every element below the root, in document order."""
        if optional and not self._archive.has(name):
            return []
        elements = [each for each in self._archive.xml(name).iter() if identifier(each)]
        for index, element in enumerate(elements):
            self._places[identifier(element)] = elements, index
            self._files[element] = name
        return [each for each in elements if each.tag != f"{_NITE}root"]

    def children(self, element: Element) -> list[Element]:
        links = element.findall(f"{_NITE}child")
        return [child for link in links for child in self._follow(element, link)]

    def pointer(self, element: Element, role: str) -> Element | None:
        link = element.find(f"{_NITE}pointer[@role='{role}']")
        return None if link is None else self._follow(element, link)[0]

    def type_name(self, element: Element, role: str = "type") -> str:
        target = self.pointer(element, role)
        return "" if target is None else target.get("name", "")

    def seconds(self, element: Element, attribute: str, default: float) -> float:
        try:
            return float(element.get(attribute) or default)
        except ValueError as error:
            cause = f"the {attribute} of {identifier(element)} is not a number"
            raise self._archive.fault(self._files[element], cause) from error

    def _follow(self, element: Element, link: Element) -> list[Element]:
        href = link.get("href", "")
        ends = [self._places.get(end) for end in re.findall(r"id\(([^)]*)\)", href)]
        if not ends or ends[0] is None or ends[-1] is None:
            raise self._archive.fault(self._files[element], f"its link {href} leads nowhere")
        # A range means document order, and one in the corpus is written backwards.
        first, last = sorted((ends[0][1], ends[-1][1]))
        return ends[0][0][first : last + 1]
