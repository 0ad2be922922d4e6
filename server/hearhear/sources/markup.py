"""Takes the styling out of a cue, and breaks its lines where they break on a screen."""

import re

from hearhear.sources.names import printable

_BREAK = re.compile(r"<br ?/?>|\[br\]|\\N|(?<=\S) (?=>> |&gt;&gt; )")
_STYLE = re.compile(
    r"<(?![vV][\s.]|/[vV]>)(?:(?:/?[a-zA-Z]|\d+:)[^<>\s]*|(?:lang\s|\w+\s+[\w-]+=)[^<>]*)>"
    r"|\{\\[a-z][^{}]{0,60}\}"
)
_NO_CHARACTER = re.compile(r"&#\d{20,};?")  # Python refuses to read so long a number


def plain_rows(lines: list[str]) -> list[str]:
    """Voice tags and character references stay."""
    rows = (row for line in lines for row in _BREAK.split(_NO_CHARACTER.sub("\ufffd", line)))
    return list(filter(None, (printable(_STYLE.sub("", row)) for row in rows)))
