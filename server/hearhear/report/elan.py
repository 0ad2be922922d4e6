"""A meeting as an ELAN annotation file, with four tiers for each person."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import count
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from hearhear.events import Gesture, Stance
from hearhear.report.record import Record

_HEADER = {
    "AUTHOR": "hearhear",
    "FORMAT": "3.0",
    "VERSION": "3.0",
    "xmlns:xsi": "http://www.w3.org/2001/XMLSchema-instance",
    "xsi:noNamespaceSchemaLocation": "http://www.mpi.nl/tools/elan/EAFv3.0.xsd",
}

Span = tuple[int, int, str]
"""Start and end in milliseconds, and the value."""


def as_elan(record: Record) -> str:
    now = datetime.now(UTC).isoformat(timespec="seconds")
    document = Element("ANNOTATION_DOCUMENT", _HEADER, DATE=now)
    SubElement(document, "HEADER", MEDIA_FILE="", TIME_UNITS="milliseconds")
    slots, numbers = SubElement(document, "TIME_ORDER"), count(1)

    def slot(time: int) -> str:
        id = f"ts{len(slots) + 1}"
        SubElement(slots, "TIME_SLOT", TIME_SLOT_ID=id, TIME_VALUE=str(time))
        return id

    for (speaker, kind), spans in sorted(_tiers(record).items()):
        names = {"TIER_ID": f"{kind}@{speaker}", "PARTICIPANT": speaker}
        tier = SubElement(document, "TIER", names, LINGUISTIC_TYPE_REF="aligned")
        for start, end, value in _apart(spans):
            annotation = SubElement(
                SubElement(tier, "ANNOTATION"),
                "ALIGNABLE_ANNOTATION",
                ANNOTATION_ID=f"a{next(numbers)}",
                TIME_SLOT_REF1=slot(start),
                TIME_SLOT_REF2=slot(end),
            )
            SubElement(annotation, "ANNOTATION_VALUE").text = value
    slots[:] = sorted(slots, key=lambda each: int(each.attrib["TIME_VALUE"]))
    SubElement(document, "LINGUISTIC_TYPE", LINGUISTIC_TYPE_ID="aligned", TIME_ALIGNABLE="true")
    indent(document)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(document, "unicode")}\n'


def _tiers(record: Record) -> dict[tuple[str, str], list[Span]]:
    tiers: dict[tuple[str, str], list[Span]] = defaultdict(list)

    def add(speaker: str, kind: str, start: float, end: float, value: str) -> None:
        tiers[speaker, kind].append((round(start * 1000), round(end * 1000), value))

    for line in record.said.values():
        add(line.speaker, "words", line.start, line.end, line.text)
        if (rated := record.importance.get(line.id)) and (rated.important or rated.tag):
            add(line.speaker, "importance", line.start, line.end, rated.tag or "important")
    for stance in record.all(Stance):
        if stance.evidence == ("gesture",):  # it is not yet an answer, and has its own tier
            continue
        line = record.said[stance.response or stance.statement]
        whose = " (recorded by the facilitator)" * (stance.source == "facilitator")
        add(stance.speaker, "stance", line.start, line.end, stance.label + whose)
    for gesture in record.all(Gesture):
        add(gesture.speaker, "gesture", gesture.start, gesture.end, gesture.kind)
    return tiers


def _apart(spans: list[Span]) -> Iterator[Span]:
    """ELAN allows neither an empty span nor an overlap within a tier."""
    reached = 0
    for start, end, value in sorted(spans):
        start = max(start, reached)
        reached = max(end, start + 1)
        yield start, reached, value
