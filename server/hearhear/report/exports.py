"""Every file that a meeting can be saved as, by its file ending."""

import csv
import html
import io
from collections.abc import Callable, Iterable, Mapping, Sequence

from hearhear.events import Stance
from hearhear.report.document import Document
from hearhear.report.elan import as_elan
from hearhear.report.layouts import as_docx, as_html, as_markdown, as_text
from hearhear.report.minutes import minutes
from hearhear.report.outcomes import certainty
from hearhear.report.record import Record, clock

_COLUMNS = (
    "id", "start", "end", "speaker", "text", "importance", "key", "tag",
    "stance", "certainty", "evidence", "statement", "statement_speaker", "vote", "edited", "chat",
)  # fmt: skip
_OUTCOME_COLUMNS = (
    "topic", "kind", "text", "outcome", "verdict", "heard", "owner", "due", "done", "reviewed",
    "speaker", "time",
)  # fmt: skip
_FORMULA_SIGNS = "=", "+", "-", "@", "\uff1d", "\uff0b", "\uff0d", "\uff20"


def as_json_lines(record: Record) -> str:
    return "".join(f"{event.model_dump_json()}\n" for event in record.events)


def as_csv(record: Record) -> str:
    """A row for each utterance, and one with no text for each vote or gesture."""
    rows: dict[str, dict[str, object]] = {}
    for line in record.said.values():
        rows[line.id] = line.model_dump(
            include={"id", "start", "end", "speaker", "text", "edited", "chat"}
        )
        if rated := record.importance.get(line.id):
            rows[line.id] |= {"importance": rated.score, "key": rated.important, "tag": rated.tag}
    for stance in record.all(Stance):
        statement = record.said[stance.statement]
        silent = {"id": stance.id, "speaker": stance.speaker}
        rows.setdefault(stance.response or stance.id, dict(silent)).update(
            stance=stance.label,
            certainty=certainty(stance.source, str),
            evidence=" ".join(stance.evidence),
            statement=statement.id,
            statement_speaker=statement.speaker,
            vote=stance.vote,
        )
    return _table(_COLUMNS, rows.values())


def as_outcomes(record: Record) -> str:
    """A row for each item of the minutes, and for each vote that is not an item's last."""
    retold = record.translation.retold
    titles = {topic.id: topic.text for topic in record.topics}
    rows = [
        (item.start, item.topic, item.model_dump(include=set(_OUTCOME_COLUMNS)))
        for item in record.minuted
    ]
    last_votes = {item.votes[-1] for item in record.minuted if item.votes}
    for vote in record.votes:
        if vote.id not in last_votes:
            row = vote.model_dump(include={"text", "outcome", "verdict"}) | {"kind": "vote"}
            rows.append((vote.opened, record.topic_at(vote.opened), row))
    rows.sort(key=lambda each: each[0])
    for *_, row in rows:
        row |= {column: retold(row[column]) for column in row.keys() & {"verdict", "heard"}}
    return _table(
        _OUTCOME_COLUMNS,
        (row | {"topic": titles.get(topic or ""), "time": clock(at)} for at, topic, row in rows),
    )


def _table(columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> str:
    table = io.StringIO()
    table.write("\ufeff")  # without it, Excel does not read UTF-8
    writer = csv.DictWriter(table, columns)
    writer.writeheader()
    writer.writerows({key: inert(value) for key, value in row.items()} for row in rows)
    return table.getvalue()


def as_webvtt(record: Record) -> str:
    cues = [
        f"{line.id}\n{_stamp(line.start)} --> {_stamp(max(line.end, line.start + 0.001))}\n"
        f"<v {html.escape(line.speaker, quote=False)}>{'[chat] ' * line.chat}"
        f"{html.escape(line.text, quote=False)}</v>\n"
        for line in record.said.values()
    ]
    return "\n".join(["WEBVTT\n", *cues])


def inert(value: object) -> object:
    """Escapes text that a spreadsheet would run as a formula."""
    is_formula = isinstance(value, str) and value.lstrip().startswith(_FORMULA_SIGNS)
    return f"'{value}" if is_formula else value


def _stamp(seconds: float) -> str:
    minutes, milliseconds = divmod(round(seconds * 1000), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"


_LAYOUTS: dict[str, Callable[[Document], str | bytes]] = {
    "html": as_html,
    "md": as_markdown,
    "txt": as_text,
    "docx": as_docx,
}
_DATA: dict[str, Callable[[Record], str]] = {
    "outcomes.csv": as_outcomes,
    "jsonl": as_json_lines,
    "csv": as_csv,
    "vtt": as_webvtt,
    "eaf": as_elan,
}

OF_MINUTES = *_LAYOUTS, "outcomes.csv"
MEDIA_TYPES = {
    "html": "text/html",
    "md": "text/markdown",
    "txt": "text/plain",
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    "outcomes.csv": "text/csv",
    "jsonl": "application/jsonl",
    "csv": "text/csv",
    "vtt": "text/vtt",
    "eaf": "application/xml",
}
"""By file ending. A longer ending comes first, so that "outcomes.csv" wins over ".csv"."""


def export(record: Record, ending: str, *, appendix: bool = False) -> bytes:
    if ending in _DATA:
        return _DATA[ending](record).encode()
    content = _LAYOUTS[ending](minutes(record, appendix=appendix))
    return content.encode() if isinstance(content, str) else content
