"""What the model should say of each line of a meeting, and how much each answer counts."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from hearhear.bundles.manifest import LABELS, MARKS, OUTCOMES, TAGS
from hearhear.corpus_layout import (
    BACKCHANNEL,
    ActionCase,
    DecisionCase,
    Labelling,
    Lines,
    Meeting,
    Response,
    Review,
    StanceCase,
)
from hearhear_export.corpus.cuts import Finder

UNKNOWN = -100  # torch's losses pass over it
_NEUTRAL = LABELS.index("neutral")
_UNSURE_CHANCE = 0.65
_DOUBTFUL = 0.25
"""The weight of an unlabelled line that may well be a case: it is beside one, or is in a corpus
whose annotators passed over many responses."""
_BACKCHANNEL = 0.45  # in such a corpus, where the same "yeah" is often labelled as support
_CASE_WEIGHTS = {"support": 2.5, "oppose": 2.5, "proposal": 2.5, "decision": 5.0, "action": 2.5}
_REPLY_WEIGHTS = {"support": 0.15, "oppose": 0.4, "neutral": 0.15}
_TOPIC_WEIGHT = 2.0


class Case(NamedTuple):
    """Lines that carry one label together. They share its weight, and the clearest has it all.

    Often only one of them gives the case away, and live speech is cut into more of them.
    """

    kind: str
    lines: Lines
    weight: float


def targets_of(meeting: Meeting, emphasis: float = 1) -> list["Targets"]:
    """One for each labelling. `emphasis` multiplies the weight of every case."""
    alone = [meeting.model_copy(update={"labellings": (each,)}) for each in meeting.labellings]
    return [Targets(each, emphasis) for each in alone or [meeting]]


class Targets:
    def __init__(self, meeting: Meeting, emphasis: float = 1) -> None:
        said, self._emphasis = meeting.utterances, emphasis
        self.turn = np.cumsum([0, *(a.speaker != b.speaker for a, b in pairwise(said))])
        self.stance = np.tile(np.eye(len(LABELS), dtype=np.float32)[_NEUTRAL], (len(said), 1))
        self.stance_weight = np.zeros(len(said), np.float32)
        self.marks = np.zeros((len(said), len(MARKS)), np.float32)
        self.mark_weights = np.zeros_like(self.marks)
        self.outcome = np.full(len(said), UNKNOWN)
        self.statement: dict[int, Lines] = {}
        self.subject: dict[int, Lines] = {}
        self.owner: dict[int, str | None] = {}
        self.cases: list[Case] = []
        self.density = np.zeros(len(said))
        """How many labelled cases begin at each line."""

        if meeting.labellings or meeting.responses:
            self.stance_weight[:] = 1 if meeting.labellings or meeting.complete else _DOUBTFUL
        if meeting.responses and not meeting.complete:
            self.stance_weight[[each.act == BACKCHANNEL for each in said]] = _BACKCHANNEL
        finder = Finder(said)
        for reply in meeting.replies if meeting.responses and not meeting.labellings else ():
            self._mark_response(reply, finder, _REPLY_WEIGHTS[reply.label])
        if meeting.labellings or any(each.tags for each in said):
            self._mark_items(meeting, first_labelling(meeting))
        elif meeting.review:
            self._mark_review(meeting, meeting.review)
        self._mark_key(meeting)
        if meeting.labellings:
            self._mark_stances(meeting.labellings[0].stances)
            self._mark_topics(meeting.labellings[0].topics)
        for response in meeting.responses:
            lines = self._mark_response(response, finder, _CASE_WEIGHTS.get(response.label, 1))
            self.density[lines[:1]] += 0.5

    def _mark_response(self, pair: Response, finder: Finder, weight: float) -> list[int]:
        lines = finder.covered(pair.response)
        self.stance[lines] = np.eye(len(LABELS))[LABELS.index(pair.label)]
        self.stance_weight[lines] = self._share(pair.label, lines, weight)
        self.statement |= dict.fromkeys(lines, tuple(finder.covered(pair.statement)))
        return lines

    def _mark_stances(self, cases: Iterable[StanceCase]) -> None:
        for case in cases:
            lines, chance = list(case.lines), _UNSURE_CHANCE if case.unsure else 1
            same_turn = np.isin(self.turn, self.turn[lines])
            self.stance_weight[same_turn & (self.stance[:, _NEUTRAL] == 1)] = _DOUBTFUL
            self.stance[lines] = 0
            self.stance[lines, LABELS.index(case.label)] = chance
            self.stance[lines, _NEUTRAL] = 1 - chance
            weight = chance * _CASE_WEIGHTS[case.label]
            self.stance_weight[lines] = self._share(case.label, lines, weight)
            self.statement |= dict.fromkeys(lines, case.on)
            self.density[lines[:1]] += 1

    def _mark_items(self, meeting: Meeting, labelling: Labelling) -> None:
        self.mark_weights[:, [MARKS.index(tag) for tag in TAGS]] = 1
        proposed = {line for lines in labelling.proposals for line in lines}
        for lines in labelling.proposals:
            self._mark("proposal", lines, unsure=False)
        for decision in labelling.decisions:
            self._mark_decision(decision, proposed)
        for action in labelling.actions:
            self._mark("action", action.lines, unsure=action.unsure)
            if meeting.labellings or meeting.review:
                owner = None if action.owner is None else meeting.utterances[action.owner].speaker
                self.owner |= dict.fromkeys(action.lines, owner)

    def _mark_review(self, meeting: Meeting, review: Review) -> None:
        self._mark_items(meeting, review.accepted)
        columns = [MARKS.index(tag) for tag in TAGS]
        self.mark_weights[:, columns] *= self.marks[:, columns] > 0
        for line in review.dismissed:
            self.mark_weights[line, columns] = 1
            self.density[line] += 0.5

    def _mark_decision(self, case: DecisionCase, proposed: set[int]) -> None:
        """A proposal is no decision until it is settled, but the words that sum it up are one."""
        settled = min(case.settled, default=0)
        summary = [line for line in case.what if line not in proposed and line >= settled - 2]
        lines = tuple(sorted({*case.settled, *summary}))
        self.mark_weights[list(case.what), MARKS.index("decision")] = _DOUBTFUL
        self._mark("decision", lines, unsure=case.unsure)
        if case.outcome:
            self.outcome[list(lines)] = OUTCOMES.index(case.outcome)
            proposal = tuple(line for line in case.what if line in proposed and line <= settled)
            self.subject |= dict.fromkeys(lines, proposal or case.what)

    def _mark(self, kind: str, lines: Lines, *, unsure: bool) -> None:
        marks, weights = self.marks[:, MARKS.index(kind)], self.mark_weights[:, MARKS.index(kind)]
        chance = _UNSURE_CHANCE if unsure else 1
        for line in lines:
            beside = slice(max(0, line - 1), line + 2)
            weights[beside] = np.where(marks[beside], weights[beside], _DOUBTFUL)
        marks[list(lines)] = chance
        weights[list(lines)] = self._share(kind, lines, chance * _CASE_WEIGHTS[kind])
        self.density[list(lines[:1])] += 1

    def _mark_key(self, meeting: Meeting) -> None:
        """Where there are both a labelling and votes, each counts half."""
        said, column = meeting.utterances, MARKS.index("key")
        opinions = np.array([meeting.train_on_votes and bool(each.votes) for each in said], float)
        ayes = opinions * [bool(each.important) for each in said]
        if meeting.labellings:
            opinions += 1
            ayes[list(meeting.labellings[0].key)] += 1
        self.marks[:, column] = ayes / np.maximum(opinions, 1)
        self.mark_weights[:, column] = opinions > 0

    def _mark_topics(self, starts: Lines) -> None:
        column = MARKS.index("topic")
        self.mark_weights[:, column] = 1
        for line in starts:
            self.mark_weights[max(0, line - 2) : line + 3, column] = _DOUBTFUL
        self.marks[list(starts), column] = 1
        self.mark_weights[list(starts), column] = _TOPIC_WEIGHT * self._emphasis

    def _share(self, kind: str, lines: Iterable[int], weight: float) -> float:
        case = Case(kind, tuple(lines), weight * self._emphasis)
        self.cases.append(case)
        return case.weight / max(len(case.lines), 1)


def first_labelling(meeting: Meeting) -> Labelling:
    """A meeting that has none is read from its responses, tags and votes."""
    if meeting.labellings:
        return meeting.labellings[0]
    said, finder = meeting.utterances, Finder(meeting.utterances)

    def tagged(tag: str) -> list[Lines]:
        return [(line,) for line, each in enumerate(said) if tag in each.tags]

    return Labelling(
        proposals=tuple(tagged("proposal")),
        stances=tuple(
            StanceCase(
                label=pair.label,
                lines=tuple(finder.covered(pair.response)),
                on=tuple(finder.covered(pair.statement)),
            )
            for pair in meeting.responses
            if pair.label != "neutral"
        ),
        decisions=tuple(DecisionCase(what=lines, settled=lines) for lines in tagged("decision")),
        actions=tuple(ActionCase(lines=lines) for lines in tagged("action")),
        key=tuple(line for line, each in enumerate(said) if each.important),
    )
