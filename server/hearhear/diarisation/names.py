"""What voices are called until someone names them."""

from collections.abc import Callable, Iterable
from functools import cache
from itertools import count

from hearhear.events import VOICE_NAME, Health
from hearhear.wording import N_

NUMBERED_AFRESH = Health(
    id="speakers",
    state="broken",
    message=N_(
        "Voices are never stored, so they got new numbers after the restart. Each counts as "
        "another person until it is given its earlier name."
    ),
)


class VoiceNames:
    """One numbering for all of a meeting's channels, which passes over the names that are taken."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self.taken = set(taken)
        self._numbers = count(1)

    def for_channel(self) -> Callable[[int], str]:
        return cache(lambda _: self._next())

    def _next(self) -> str:
        while (name := VOICE_NAME.format(next(self._numbers))) in self.taken:
            pass
        return name
