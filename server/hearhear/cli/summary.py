"""A meeting as text for the terminal: the transcript with its marks, and then the minutes."""

import sys
from io import TextIOWrapper

from rich.console import Console
from rich.table import Table
from rich.text import Text

from hearhear.report.minutes import sections
from hearhear.report.record import Point, Record, clock

_MARKS = {"support": ("+", "green"), "oppose": ("-", "red"), "neutral": ("=", "dim")}


def print_summary(record: Record) -> None:
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # not every terminal can show every script
    console = Console(highlight=False)
    if not record.said:
        console.print("No speech was found.")
        return
    console.print("Transcript", style="bold underline")
    console.print(_transcript(record))
    for heading, points in sections(record).items():
        if points:
            console.print(f"\n{heading}", style="bold underline")
            console.print(_points(points))
    console.print("\nTalk time", style="bold underline")
    console.print(Text(", ".join(f"{name} {clock(time)}" for name, time in record.talk.items())))
    console.print("\n* key statement, + support, - opposition. All are estimates.", style="dim")


def _transcript(record: Record) -> Table:
    answered = {point.lines[-1].id: point for point in record.points}
    table = Table.grid(padding=(0, 1))
    for line in record.said.values():
        is_key = line.id in record.importance and record.importance[line.id].important
        words = Text(line.text, style="bold" if is_key else "")
        for position in answered[line.id].positions if line.id in answered else ():
            sign, colour = _MARKS[position.label]
            words.append(f" [{sign}{position.speaker}]", colour)
        table.add_row(clock(line.start), Text(line.speaker), "*" * is_key, words)
    return table


def _points(points: list[Point]) -> Table:
    table = Table.grid(padding=(0, 1))
    for point in points:
        words = Text(point.text)
        for position in point.positions:
            sign, colour = _MARKS[position.label]
            quote = f': "{position.response.text}"' if position.response else ""
            words.append(f"\n  {sign} {position.speaker} {position.verb}{quote}", colour)
        table.add_row(clock(point.start), Text(point.tally.speaker), words)
    return table
