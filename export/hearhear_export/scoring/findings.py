"""Scores what a model marked in a meeting against its labellings, as docs/labels.md says."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from hearhear.bundles.manifest import LABELS, TAGS
from hearhear.corpus_layout import Labelling, Meeting
from hearhear.events import Label, Outcome, Tag
from hearhear.spelling import WORD
from hearhear_export.scoring.measures import Figures, share
from hearhear_export.scoring.outcomes import Table, block

SIDES = LABELS[:2]
_STATEMENT_SECONDS = 30.0
_LINES_OFF = 1
_TOPIC_LINES_OFF = 3
_DETAILS = {
    "support": "right supports that answer the right turn",
    "oppose": "right objections that answer the right turn",
    "decision": "right decisions with the right outcome",
    "action": "right actions with the right owner",
}


class Marked(NamedTuple):
    """What is shown of one line."""

    label: Label = "neutral"
    statement: int | None = None
    label_is_firm: bool = False
    tag: Tag | None = None
    tag_is_firm: bool = False
    outcome: Outcome | None = None
    owner: str | None = None
    key: bool = False
    topic: bool = False


class _Case(NamedTuple):
    """A labelled case, or a finding. A stance's places are turns, and any other's are lines."""

    places: frozenset[int]
    sure: bool
    details: frozenset[object] = frozenset()


class _Row(NamedTuple):
    block: str
    kind: str
    role: str
    """`found` for a prediction and `due` for a label. `hit` says whether the two matched."""
    hit: bool
    firm: bool = False
    detail: bool = False
    weight: float = 1


def finding_outcomes(
    meeting: Meeting,
    labellings: Sequence[Labelling],
    marks: Sequence[Marked],
    kinds: Iterable[str] = (*SIDES, *TAGS, "topic", "key"),
) -> Table:
    scorer = _Scorer(meeting, labellings, marks)
    rows = [row for kind in kinds for row in scorer.rows(kind)]
    return dict(zip(_Row._fields, map(np.array, zip(*rows, strict=True)), strict=False))


def finding_figures(table: Table) -> Figures:
    figures, hit = {}, table["hit"]
    found, due = table["role"] == "found", table["role"] == "due"
    for kind in (*SIDES, *TAGS, "topic"):
        own = table["kind"] == kind
        precision, recall = share(hit[own & found]), share(hit[own & due])
        if kind == "topic":
            figures["topic starts F1"] = 2 * precision * recall / max(precision + recall, 1e-9)
            continue
        figures[f"{kind} precision"], figures[f"{kind} recall"] = precision, recall
        if kind in _DETAILS:
            figures[_DETAILS[kind]] = share(table["detail"][own & found & hit])
    marks = found & np.isin(table["kind"], (*SIDES, *TAGS))
    figures["marks that are firm"] = share(table["firm"][marks])
    figures["firm marks that are right"] = share(hit[marks & table["firm"]])
    for name, role in ("words flagged as key", "said"), ("key words caught", "due"):
        rows = (table["kind"] == "key") & (table["role"] == role)
        figures[name] = (
            np.average(hit[rows], weights=table["weight"][rows]) if rows.any() else np.nan
        )
    return figures


class _Scorer:
    def __init__(
        self, meeting: Meeting, labellings: Sequence[Labelling], marks: Sequence[Marked]
    ) -> None:
        self._meeting, self._labellings, self._marks = meeting, labellings, marks
        self._said = meeting.utterances
        runs = groupby(range(len(self._said)), lambda line: self._said[line].speaker)
        # A turn is named by its first line.
        self._turn = [run[0] for run in (list(run) for _, run in runs) for _ in run]

    def rows(self, kind: str) -> Iterator[_Row]:
        if kind == "key":
            yield from self._key_rows()
            return
        reach = 0 if kind in SIDES else _TOPIC_LINES_OFF if kind == "topic" else _LINES_OFF

        def meeting(case: _Case, others: Iterable[_Case]) -> list[_Case]:
            near = {place + off for place in case.places for off in range(-reach, reach + 1)}
            return [other for other in others if not near.isdisjoint(other.places)]

        first, *others = (self._cases(each, kind) for each in self._labellings)
        findings = self._findings(kind)
        for finding in findings:
            met = meeting(finding, [case for cases in (first, *others) for case in cases])
            detail = any(finding.details & case.details for case in met)
            yield _Row(self._block(finding.places), kind, "found", bool(met), finding.sure, detail)
        for case in first:
            twins = [meeting(case, cases) for cases in others]
            all_cases = [case, *(twin for each in twins for twin in each)]
            if all(twins) and any(each.sure for each in all_cases):
                hit = any(meeting(each, findings) for each in all_cases)
                yield _Row(self._block(case.places), kind, "due", hit)

    def _key_rows(self) -> Iterator[_Row]:
        due = set.intersection(*(set(each.key) for each in self._labellings))
        for line, (said, mark) in enumerate(zip(self._said, self._marks, strict=True)):
            for role in ("said", "due") if line in due else ("said",):
                yield _Row(
                    self._block([line]), "key", role, mark.key, weight=len(WORD.findall(said.text))
                )

    def _cases(self, labelling: Labelling, kind: str) -> list[_Case]:
        def speaker(line: int | None) -> str | None:
            return None if line is None else self._said[line].speaker

        cases = [
            _Case(self._turns(each.lines), not each.unsure, self._turns(each.on))
            for each in labelling.stances
            if each.label == kind
        ]
        if kind == "proposal":
            cases = [_Case(frozenset(lines), True) for lines in labelling.proposals]
        elif kind == "topic":
            cases = [_Case(frozenset([line]), True) for line in labelling.topics]
        elif kind == "decision":
            cases = [
                _Case(frozenset(d.what + d.settled), not d.unsure, frozenset([d.outcome]))
                for d in labelling.decisions
            ]
        elif kind == "action":
            cases = [
                _Case(frozenset(a.lines), not a.unsure, frozenset([speaker(a.owner)]))
                for a in labelling.actions
            ]
        # A turn's stance counts once, however many statements it answers.
        merged: dict[frozenset[int], _Case] = {}
        for case in filter(lambda case: case.places, cases):
            _, sure, details = merged.get(case.places, case)
            merged[case.places] = _Case(case.places, sure or case.sure, details | case.details)
        return list(merged.values())

    def _findings(self, kind: str) -> list[_Case]:
        """A stance counts once for its turn, and a tag once for its statement."""
        if kind == "topic":
            starts = [line for line, mark in enumerate(self._marks) if mark.topic]
            apart = zip(starts, np.diff(starts, prepend=-np.inf), strict=True)
            return [_Case(frozenset([n]), False) for n, gap in apart if gap > _TOPIC_LINES_OFF]
        groups: list[list[int]] = []
        for line, mark in enumerate(self._marks):
            if kind not in (mark.label, mark.tag):
                continue
            first = groups[-1][0] if groups else line
            is_near = self._said[line].end - self._said[first].start <= _STATEMENT_SECONDS
            if groups and self._turn[first] == self._turn[line] and (is_near or kind in SIDES):
                groups[-1].append(line)
            else:
                groups.append([line])
        return [self._finding(kind, lines) for lines in groups]

    def _finding(self, kind: str, lines: Sequence[int]) -> _Case:
        """Its first line says what it answers, or who owns it, and its last how it ended."""
        marks = [self._marks[line] for line in lines]
        if kind in SIDES:
            answered = self._turns([] if marks[0].statement is None else [marks[0].statement])
            return _Case(self._turns(lines), any(m.label_is_firm for m in marks), answered)
        detail = marks[-1].outcome if kind == "decision" else marks[0].owner
        return _Case(frozenset(lines), any(m.tag_is_firm for m in marks), frozenset([detail]))

    def _turns(self, lines: Iterable[int]) -> frozenset[int]:
        return frozenset(self._turn[line] for line in lines)

    def _block(self, places: Iterable[int]) -> str:
        return block(self._meeting, self._said[min(places)].start)
