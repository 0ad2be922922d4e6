"""The forms in which `hearhear evaluate` tries a bundle."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from rich.progress import track

from hearhear.bundles import load_bundle
from hearhear.corpus_layout import Meeting
from hearhear.errors import UserError
from hearhear.estimates.classifier import primary_language
from hearhear.estimates.timeline import Timeline
from hearhear.events import Event, Stance
from hearhear.pipeline import Models
from hearhear_export.corpus.cuts import at_pauses
from hearhear_export.corpus.media import has_audio, short_sounds
from hearhear_export.corpus.mishearing import misheard
from hearhear_export.corpus.pairs import gold_pairs
from hearhear_export.corpus.spelling import spelt
from hearhear_export.progress import CONSOLE
from hearhear_export.scoring import baselines
from hearhear_export.scoring.early import early_figures, early_outcomes
from hearhear_export.scoring.findings import finding_figures
from hearhear_export.scoring.measures import (
    Estimate,
    Figures,
    importance_figures,
    pair_figures,
    share,
    stance_figures,
    with_intervals,
)
from hearhear_export.scoring.outcomes import Table, block, stacked
from hearhear_export.scoring.playing import Shown, play, play_recordings

_USUAL_FORMS = "pairs", "transcript", "pauses", "misheard"


class Section(NamedTuple):
    title: str
    rows: int
    figures: dict[str, Estimate]
    baseline: Figures


def evaluate_bundle(
    folder: Path | None, meetings: Sequence[Meeting], forms: Sequence[str] | None
) -> list[Section]:
    trial = _Trial(folder)
    if unknown := set(forms or ()) - trial.forms.keys():
        raise UserError(f"There is no form {min(unknown)!r}. Choose from {', '.join(trial.forms)}.")
    for meeting in meetings:
        if not trial.bundle.manifest.knows(primary_language(meeting.language)):
            raise UserError(
                f"{meeting.id} is in {meeting.language!r}, which the bundle does not know. "
                "Name another with --model."
            )
    sections = [
        section._replace(title=f"{source}, {section.title}")
        for source in dict.fromkeys(meeting.source for meeting in meetings)
        for form in forms or _USUAL_FORMS
        for section in trial.forms[form]([each for each in meetings if each.source == source])
    ]
    if not sections:
        raise UserError("These meetings lack the labels or recordings that --form needs.")
    return sections


def _section(
    title: str, measure: Callable[[Table], Figures], table: Table, baseline: Table | None = None
) -> Section:
    figures = with_intervals(measure, table)
    return Section(title, len(table["block"]), figures, measure(baseline) if baseline else {})


def _shown(meetings: Iterable[Meeting], title: str) -> Iterable[Meeting]:
    return track(list(meetings), title.capitalize(), console=CONSOLE, transient=True)


def _is_labelled(meeting: Meeting) -> bool:
    return bool(meeting.responses or meeting.labellings) or any(
        said.votes for said in meeting.utterances
    )


class _Trial:
    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self.bundle = load_bundle(folder)
        self.forms: dict[str, Callable[[Sequence[Meeting]], Iterator[Section]]] = {
            "pairs": self._pairs,
            "transcript": self._transcript,
            "pauses": self._pauses,
            "misheard": self._misheard,
            "early": self._early,
            "gestures": self._gestures,
            "audio": self._audio,
        }

    @cached_property
    def _models(self) -> Models:
        return Models.load(self._folder)

    def _pairs(self, meetings: Sequence[Meeting]) -> Iterator[Section]:
        if not self.bundle.manifest.labels:
            return
        rows = []
        # The context recipe hears only short responses, and is measured here by its words.
        audio = self.bundle.audio if self.bundle.manifest.recipe == "paper" else None
        for meeting in _shown((each for each in meetings if each.responses), "gold pairs"):
            speeches, pairs = gold_pairs(meeting, audio, self.bundle.video)
            timeline = Timeline()
            for speech in speeches:
                timeline.update(speech)
            for statement, response, label in pairs:
                # The timeline drops old turns' audio and video, so each is added again.
                window = timeline.window(timeline.update(response))
                chance = self.bundle.predict_pair(window, timeline.update(statement)).p_support
                place = block(meeting, response.start)
                rows.append((place, label, chance, baselines.is_brief(response.text)))
        if rows:
            blocks, kinds, chances, brief = map(np.array, zip(*rows, strict=True))
            table = {"block": blocks, "kind": kinds, "p_support": chances}
            yield _section("gold pairs", pair_figures, table, {**table, "p_support": brief})

    def _transcript(self, meetings: Sequence[Meeting]) -> Iterator[Section]:
        title = "reference transcripts"
        labelled = _shown(filter(_is_labelled, meetings), title)
        return self._whole(title, ((each, play(self.bundle, each)) for each in labelled))

    def _pauses(self, meetings: Sequence[Meeting]) -> Iterator[Section]:
        title = "cut at pauses without punctuation"
        loose = (each for each in meetings if _is_labelled(each) and not each.labellings)
        recut = map(_as_heard, _shown(loose, title))
        return self._whole(title, ((each, play(self.bundle, each)) for each in recut))

    def _misheard(self, meetings: Sequence[Meeting]) -> Iterator[Section]:
        title = "recut and misheard"
        recut = map(misheard, _shown((each for each in meetings if each.labellings), title))
        return self._whole(title, ((each, play(self.bundle, each)) for each in recut))

    def _audio(self, meetings: Sequence[Meeting]) -> Iterator[Section]:
        recorded = [each for each in meetings if all(person.audio for person in each.people)]
        runs = (
            play_recordings(self._models.for_language(each.language), each)
            for each in _shown(recorded, "from audio")
        )
        yield from self._whole("from audio", runs)
        for section in self._transcript(recorded):
            yield section._replace(title=f"the recorded meetings' {section.title}")

    def _early(self, meetings: Sequence[Meeting]) -> Iterator[Section]:
        tables = []
        for meeting in _shown(filter(has_audio, meetings), "early stances"):
            if self.bundle.audio and (sounds := short_sounds(meeting, self.bundle.audio)):
                log = play(self.bundle, meeting, sounds)
                tables.append(early_outcomes(meeting, list(sounds), log))
        if tables:
            yield _section("early stances", early_figures, stacked(tables))

    def _gestures(self, meetings: Sequence[Meeting]) -> Iterator[Section]:
        filmed = _shown((each for each in meetings if each.gestures), "gestures")
        runs = [(each, play(self.bundle, each, seen=True)) for each in filmed]
        yield from self._whole("with head gestures", runs)
        if table := stacked([_silent_outcomes(*run) for run in runs]):
            yield _section("silent stances", _silent_figures, table)

    def _whole(self, title: str, runs: Iterable[tuple[Meeting, list[Event]]]) -> Iterator[Section]:
        played = [(meeting, Shown(meeting, log)) for meeting, log in runs]
        for name, at_first in ("findings", False), ("findings as first shown", True):
            if findings := stacked([shown.findings(at_first=at_first) for _, shown in played]):
                yield _section(f"{title}: {name}", finding_figures, findings)
        stances = stacked([shown.stances() for _, shown in played])
        brevity = stacked([baselines.brevity_outcomes(meeting) for meeting, _ in played])
        worths = stacked([shown.importance() for _, shown in played])
        if stances and self.bundle.manifest.labels:  # or else they are borrowed
            yield _section(f"{title}: stances", stance_figures, stances, brevity)
        if worths:
            longest = baselines.longest_first(worths)
            yield _section(f"{title}: importance", importance_figures, worths, longest)


def _as_heard(meeting: Meeting) -> Meeting:
    said = at_pauses(meeting).utterances
    bare = tuple(each.model_copy(update={"text": spelt(each.text, "bare")}) for each in said)
    return meeting.model_copy(update={"utterances": bare})


def _silent_outcomes(meeting: Meeting, log: Sequence[Event]) -> Table:
    shown = [each for each in log if isinstance(each, Stance) and each.final and not each.response]
    heads = [meeting.gestures[int(each.id.rpartition("-")[2])] for each in shown]
    table: Table = {
        "block": np.array([block(meeting, head.start) for head in heads]),
        "kind": np.array([head.kind for head in heads]),
        "meaning": np.array([head.meaning or "" for head in heads]),
    }
    return table if heads else {}


def _silent_figures(table: Table) -> Figures:
    return {
        f"{kind}s that mean {label}": share(table["meaning"][table["kind"] == kind] == label)
        for kind in ("nod", "shake")
        for label in ("support", "oppose")
    }
