"""The minutes: which points go under which heading, as HTML and as Markdown."""

import re
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from hearhear.report import timeline
from hearhear.report.record import Point, Record, clock

CAVEAT = (
    "Captions, key statements and every stance marked estimated come from a model, and can be "
    "wrong. A stance marked confirmed is the person's own vote or correction."
)

_PROPOSALS, _DISAGREEMENTS = "Decisions and proposals", "Open disagreements"
_ACTIONS, _OTHERS = "Action items", "Other key statements"
_MARKDOWN_SIGN = re.compile(r"[\\`*_\[\]<>|#~&$!@]|:(?=/)|(?<=www)\.|^[-+=]|(?<=^\d)[.)]")


def sections(record: Record) -> dict[str, list[Point]]:
    """Each point stands under one heading at most."""
    found: dict[str, list[Point]] = {_PROPOSALS: [], _DISAGREEMENTS: [], _ACTIONS: [], _OTHERS: []}
    quoted: set[str] = set()
    for point in record.points:
        if heading := _heading(point, is_reply=any(line.id in quoted for line in point.lines)):
            found[heading].append(point)
            quoted |= {each.response.id for each in point.positions if each.response}
    return found


def as_html(record: Record) -> str:
    return _render("minutes.html", record)


def as_markdown(record: Record) -> str:
    return _render("minutes.md", record)


def _heading(point: Point, *, is_reply: bool) -> str | None:
    is_voted_on = any(position.confirmed for position in point.positions)
    if is_reply and not (point.tag or is_voted_on):
        return None  # it is quoted under what it answers
    if point.tally.status == "contested":
        return _DISAGREEMENTS
    if point.tag == "action":
        return _ACTIONS
    if point.tag or is_voted_on:
        return _PROPOSALS
    return _OTHERS if point.is_key else None


def _render(name: str, record: Record) -> str:
    template = _templates(is_html=name.endswith(".html")).get_template(name)
    return template.render(
        record=record,
        sections=sections(record),
        timeline=timeline,
        all_talk=sum(record.talk.values()) or 1,
        caveat=CAVEAT,
    )


@cache
def _templates(*, is_html: bool) -> Environment:
    templates = Environment(
        loader=PackageLoader("hearhear.report"),
        autoescape=is_html,
        finalize=None if is_html else _markdown_text,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters["clock"] = clock
    return templates


def _markdown_text(value: object) -> str:
    """Every value is escaped, unless the template marks it safe."""
    if hasattr(value, "__html__"):
        return str(value)
    return _MARKDOWN_SIGN.sub(r"\\\g<0>", " ".join(str(value).split()))
