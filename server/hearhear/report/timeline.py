"""Who spoke, supported and opposed when: as a picture, and as lines of text."""

from dataclasses import dataclass, field

from rich.cells import cell_len, set_cell_size

from hearhear.report.record import Record, clock

_TICK_SECONDS = 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 4 * 3600
_MOST_TICKS = 8
_COLUMNS = 60
_NAME_COLUMNS = 12
SIGNS = {"key": "*", "support": "+", "oppose": "-"}


@dataclass(slots=True)
class Lane:
    """Positions are fractions of the meeting's length."""

    talk: list[tuple[float, float]] = field(default_factory=list)
    marks: list[tuple[float, str]] = field(default_factory=list)


def lanes(record: Record) -> dict[str, Lane]:
    length = record.seconds or 1
    found = {name: Lane() for name in record.voices}
    for line in record.said.values():
        found.get(line.speaker, Lane()).talk.append((line.start / length, line.end / length))
    for point in record.points:
        if point.tally.key:
            found.get(point.tally.speaker, Lane()).marks.append((point.start / length, "key"))
        for position, reply in point.sides:
            if position.label != "neutral":
                time = reply.start if reply else point.lines[-1].end
                found.get(position.speaker, Lane()).marks.append((time / length, position.label))
    for lane in found.values():  # objections are drawn last, so that nothing hides them
        lane.marks.sort(key=lambda mark: list(SIGNS).index(mark[1]))
    return found


def ticks(record: Record) -> list[tuple[float, str]]:
    length = record.seconds or 1
    step = next(step for step in _TICK_SECONDS if length / step <= _MOST_TICKS)
    return [(time / length, clock(time)) for time in range(0, int(length) + 1, step)]


def shortened(name: str, letters: int) -> str:
    """Cuts out the middle of a long name, because long names often begin alike."""
    if cell_len(name) <= letters:
        return name
    letters = letters * len(name) // cell_len(name)  # a Japanese one is twice as wide
    head = letters // 2
    return f"{name[:head]}…{name[head + 1 - letters :]}"


def as_text(record: Record) -> list[str]:
    def column(place: float) -> int:
        return min(int(place * _COLUMNS), _COLUMNS - 1)

    rows = []
    for name, lane in lanes(record).items():
        cells = [" "] * _COLUMNS
        for start, end in lane.talk:
            for at in range(column(start), column(end) + 1):
                cells[at] = "░"
        for place, kind in lane.marks:
            cells[column(place)] = SIGNS[kind]
        label = shortened(record.name_of(name), _NAME_COLUMNS)
        rows.append(f"{set_cell_size(label, _NAME_COLUMNS)} |{''.join(cells)}|")
    return [*rows, f"{'':{_NAME_COLUMNS}} 0:00{clock(record.seconds):>{_COLUMNS - 2}}"]
