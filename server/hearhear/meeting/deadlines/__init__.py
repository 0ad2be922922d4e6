"""Finds the date in an action's words. Each language lists its patterns, the surest first."""

import re

from hearhear.meeting.deadlines import english, french, german, japanese, spanish

# A date in one of these is not a phrase of another, so the meeting's language need not be known.
_DEADLINES = [
    re.compile(pattern, re.IGNORECASE)
    for language in (english, french, german, japanese, spanish)
    for pattern in language.PATTERNS
]


def deadline(text: str) -> str | None:
    """The deadline as it was said, such as "by Friday". It is not turned into a calendar date."""
    return next((found[0] for each in _DEADLINES if (found := each.search(text))), None)
