"""A meeting as text for the terminal: the transcript, with flags and marks."""

from collections import defaultdict

from rich.console import Console
from rich.table import Table
from rich.text import Text

from hearhear.events import Event, Importance, Stance, Utterance

_MARKS = {"support": ("+", "supports", "green"), "oppose": ("-", "opposes", "red")}


def print_summary(events: list[Event]) -> None:
    """`events` holds the latest of each type and id."""
    said = {event.id: event for event in events if isinstance(event, Utterance) and event.text}
    flagged = {event.id for event in events if isinstance(event, Importance) and event.important}
    answers = defaultdict(list)
    for event in events:
        if isinstance(event, Stance) and event.label in _MARKS and event.response in said:
            answers[event.statement].append((event, said[event.response]))

    table = Table.grid(padding=(0, 1))
    for utterance in sorted(said.values(), key=lambda utterance: utterance.start):
        is_key = utterance.id in flagged
        words = Text(utterance.text, style="bold" if is_key else "")
        for stance, response in answers[utterance.id]:
            sign, verb, colour = _MARKS[stance.label]
            words.append(f'\n  {sign} {stance.speaker} {verb}: "{response.text}"', colour)
        minutes, seconds = divmod(int(utterance.start), 60)
        table.add_row(f"{minutes}:{seconds:02}", Text(utterance.speaker), "*" * is_key, words)
    console = Console(highlight=False)
    console.print(table if said else "No speech was found.")
    if flagged or answers:
        console.print("\n* key statement, + support, - opposition. All are estimates.", style="dim")
