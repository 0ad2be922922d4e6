"""The minutes' summary and signature. A later change withdraws the signature."""

from hearhear.events import Minutes
from hearhear.meeting.log import Ended, Entry, Signed, Summarised, Ticked


class Signature:
    """It goes by `seq`, since playback takes later corrections in at the time they are about."""

    def __init__(self) -> None:
        self.minutes = Minutes()
        self._last_change = 0

    def follow(self, entry: Entry) -> None:
        fact, shown = entry.fact, self.minutes
        summary = fact.text if isinstance(fact, Summarised) else shown.summary
        if isinstance(fact, Signed) and fact.name and entry.seq > self._last_change:
            self.minutes = Minutes(summary=summary, signed_by=fact.name, signed_at=entry.at)
        elif not isinstance(fact, Ticked | Ended):
            self._last_change = max(self._last_change, entry.seq)
            if shown.signed_by or summary != shown.summary:
                self.minutes = Minutes(summary=summary)
