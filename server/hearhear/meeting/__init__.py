"""The meeting core: timed observations in, events out, with no I/O and no clock."""

from hearhear.meeting.core import Meeting

__all__ = ["Meeting"]
