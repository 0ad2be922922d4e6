"""A meeting's log, and the fold (reducer) from it to events.

It runs no model, does no I/O and reads no clock.
"""

from hearhear.meeting.core import Meeting

__all__ = ["Meeting"]
