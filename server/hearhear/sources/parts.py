"""Puts the parts of a recording that was stopped and started again in order."""

import re
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from hearhear.errors import UserError
from hearhear.sources import names

_LONGEST_BREAK_HOURS = 4
_ZOOM_ID_DIGITS = 10
_STAMP = re.compile(r"(\d{4})-?(\d\d)-?(\d\d)[-_ ](\d\d)[-_:]?(\d\d)-?(\d\d)?")
_OLDER_ZOOM = re.compile(r"zoom_(\d{1,3})|audio_only(?:_(\d{1,3}))?", re.IGNORECASE)

Starts = dict[Path, float]
"""The meeting's time at the start of each file."""


def part_starts(files: list[Path], seconds: Callable[[Path], float]) -> Starts:
    """Parts follow one another, or start when their names say. Other files start at 0."""
    clocks = {file: clock for file in files if (clock := _clock(file, files)) is not None}
    parts: dict[float, list[Path]] = defaultdict(list)
    for file, key in (clocks or _numbers(files) or names.counted_parts(files)).items():
        parts[key].append(file)
    starts, end = dict.fromkeys(files, 0.0), 0.0
    for key in sorted(parts) if len(parts) > 1 else ():
        start = max(end, key - min(parts)) if clocks else end
        if start - end > _LONGEST_BREAK_HOURS * 3600:
            raise UserError(
                f"{parts[key][0]} begins over {_LONGEST_BREAK_HOURS} hours after the recording "
                "before it. Give one meeting at a time."
            )
        starts |= dict.fromkeys(parts[key], start)
        end = start + max(map(seconds, parts[key]))
    return starts


def _clock(file: Path, files: list[Path]) -> float | None:
    is_part = file.name.startswith("GMT") or file in names.stamped_parts(files)
    if is_part and (stamp := _STAMP.search(file.name)):
        # Teams' parts may share one time, and then their numbers put them in order.
        number = names.counted_parts(files).get(file, 0)
        with suppress(ValueError):
            moment = datetime.strptime("".join(stamp.groups("00")), "%Y%m%d%H%M%S")
            return moment.replace(tzinfo=UTC).timestamp() + number
    return None


def _numbers(files: list[Path]) -> dict[Path, float]:
    ids = names.zoom_ids(files) or _ids_of_people(files)
    numbers: dict[Path, float] = {}
    for file in files:
        subject = names.subject(file)
        if ends := [id for id in ids if subject.endswith(id)]:
            numbers[file] = int(max(ends, key=len))
        elif found := _OLDER_ZOOM.fullmatch(subject):
            numbers[file] = int(found[1] or found[2] or 0)
        elif found := names.PART.search(subject):
            numbers[file] = int(found[1])
    return numbers


def _ids_of_people(files: list[Path]) -> list[str]:
    """With no mix, Zoom's part ids show only when a name recurs with another id."""
    found = [re.fullmatch(rf"audio(.*)\d(\d{{{_ZOOM_ID_DIGITS}}})", file.stem) for file in files]
    named = {(each[1], each[2]) for each in found if each}
    comes_back = len({name for name, _ in named}) < len(named)
    return sorted({id for _, id in named}) if comes_back else []
