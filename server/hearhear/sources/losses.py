"""Words the notes about what could not be read of someone's recording."""

from bisect import bisect
from pathlib import Path

from hearhear.events import Health
from hearhear.sources.timing import Loss

_MOST_NAMED = 8
_APART_SECONDS = 1


class LossNotes:
    """One person's. Each note about damage replaces the one before, and includes it."""

    def __init__(self, speaker: str) -> None:
        self._speaker = speaker
        self._stretches: list[tuple[float, float]] = []
        self._is_estimated = False
        self._cut_files: list[Path] = []

    def add(self, path: Path, loss: Loss) -> list[Health]:
        if loss.end is None:
            return self._cut_off(path, loss.start)
        start, end = max(loss.start, 0), loss.end
        at = bisect(self._stretches, (start, end))
        if at and start - self._stretches[at - 1][1] < _APART_SECONDS:
            start, earlier_end = self._stretches.pop(at := at - 1)
            end = max(end, earlier_end)
        self._stretches.insert(at, (start, end))
        self._is_estimated |= loss.is_estimated
        lost = self._stretches
        where = ", ".join(
            f"from {_time(start)} to {_time(max(end, start + 1))}"
            for start, end in lost[:_MOST_NAMED]
        )
        if rest := lost[_MOST_NAMED:]:
            where += f" and in {len(rest)} more places up to {_time(rest[-1][1])}"
        doubt = " Later times are estimated." if self._is_estimated else ""
        return self._note("damaged", f"is damaged {where}, where nothing could be heard.{doubt}")

    def _cut_off(self, path: Path, seconds: float) -> list[Health]:
        if path in self._cut_files:
            return []
        self._cut_files.append(path)
        kind = "cut" if len(self._cut_files) == 1 else f"cut{len(self._cut_files)}"
        if seconds <= 0:
            return self._note(kind, "holds no sound.")
        return self._note(kind, f"is cut off after {_time(seconds)}, and was read that far.")

    def _note(self, kind: str, fault: str) -> list[Health]:
        speaker, message = self._speaker, f"The recording of {self._speaker} {fault}"
        id = f"{kind}-{speaker}"  # it is about the whole file, and names its own times
        return [Health(id=id, state="broken", speaker=speaker, message=message, since=0)]


def _time(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes} min {rest} s" if minutes else f"{rest} s"
