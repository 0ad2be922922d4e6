"""A document as a list of blocks, which each layout sets in its own way."""

from dataclasses import dataclass
from typing import Literal

from hearhear.report.record import Record


@dataclass(frozen=True, slots=True)
class Heading:
    """The title has level 1, and gives the document's language."""

    text: str
    level: int = 2
    language: str = ""
    kind: Literal["heading"] = "heading"


@dataclass(frozen=True, slots=True)
class Line:
    """Its `lead` is set in bold, and its `aside` small and in brackets."""

    text: str = ""
    lead: str = ""
    aside: str = ""
    is_notice: bool = False
    kind: Literal["line"] = "line"

    def plain(self) -> str:
        return " ".join(filter(None, [self.lead, self.text, self.aside and f"({self.aside})"]))


@dataclass(frozen=True, slots=True)
class Entry:
    """A list item, with its own nested list."""

    line: Line
    details: tuple[Line, ...] = ()


@dataclass(frozen=True, slots=True)
class Entries:
    entries: tuple[Entry, ...]
    kind: Literal["entries"] = "entries"


@dataclass(frozen=True, slots=True)
class Table:
    head: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    kind: Literal["table"] = "table"


@dataclass(frozen=True, slots=True)
class Timeline:
    record: Record
    label: str
    legend: dict[str, str]
    """What each kind of mark means."""
    kind: Literal["timeline"] = "timeline"


Block = Heading | Line | Entries | Table | Timeline
Document = list[Block]
"""It begins with its title."""
