"""Writes a kept meeting in the trainer's corpus layout, with only those who agreed to that."""

import shutil
from pathlib import Path

from hearhear import corpus_layout
from hearhear.events import Gesture, Label, Stance, Utterance
from hearhear.recordings.meeting import StoredMeeting
from hearhear.recordings.review_labels import review_labels
from hearhear.report.record import Record
from hearhear.store.database import create_private
from hearhear.store.media.files import MediaFiles
from hearhear.store.media.video import copy_as_mp4

_GESTURE_SECONDS = 3  # a nod this soon after a statement is about it


def export_for_training(
    kept: StoredMeeting, folder: Path, split: corpus_layout.Split, language: str
) -> corpus_layout.Meeting | None:
    """None if nobody who agreed spoke. Only stances that people gave themselves become labels."""
    agreed = {seat.name: seat for seat in kept.seats() if seat.training_consent}
    held = kept.load()
    whole = kept.record(held)
    own = (event for event in whole.events if getattr(event, "speaker", None) in agreed)
    # A line from a shared channel is only estimated to be theirs.
    record = Record(event for event in own if not getattr(event, "channel", None))
    if not record.said:
        return None
    media_files, people = MediaFiles(folder / kept.row.id), []
    recorded = {person.name: person for person in kept.recording().people}
    for name, seat in agreed.items():
        media, person = {}, recorded.get(name)
        if person and person.audio:
            create_private(copy := media_files.sound(seat.id))
            shutil.copyfile(person.audio.path, copy)
            media["audio"] = corpus_layout.Media(path=copy.relative_to(folder))
        if person and person.video:
            create_private(copy := media_files.video(seat.id).with_suffix(".mp4"))
            copy_as_mp4(person.video.path, copy)
            media["video"] = corpus_layout.Media(path=copy.relative_to(folder))
        people.append(corpus_layout.Person(name=name, **media))
    media_files.silence(
        (u.start, u.end)
        for u in whole.said.values()
        if u.channel or (u.speaker in whole.voices and u.speaker not in agreed)
    )
    confirmed = _confirmed(record)
    meeting = corpus_layout.Meeting(
        id=kept.row.id,
        source="hearhear",
        group=kept.row.room_id,
        split=split,
        language=str(kept.settings().get("language") or language),
        people=tuple(people),
        utterances=tuple(
            corpus_layout.Utterance(
                speaker=line.speaker, start=line.start, end=line.end, text=line.text
            )
            for line in record.said.values()
        ),
        responses=tuple(
            corpus_layout.Response(statement=_span(statement), response=_span(reply), label=label)
            for statement, _, reply, label in confirmed
            if reply
        ),
        review=review_labels(held.log, record),
        gestures=tuple(_gesture(each, confirmed) for each in record.all(Gesture)),
    )
    corpus_layout.write_meeting(meeting, folder)
    return meeting


_Word = tuple[Utterance, str, Utterance | None, Label]
"""A statement, who answered it, their spoken reply if any, and what they said they meant."""


def _confirmed(record: Record) -> list[_Word]:
    """A vote labels its voter's last spoken reply to the same point."""
    stances = record.all(Stance)
    heard = sorted((s for s in stances if s.response), key=lambda s: record.said[s.id].start)
    spoken = {(s.speaker, s.statement): s for s in heard}
    points = {line.id: point.lines for point in record.points for line in point.lines}
    words: dict[tuple[str, str], _Word] = {}
    own = (stance for stance in stances if stance.source in ("own", "unrecorded"))
    # An answer with no reply stands only while it is their latest.
    for word in sorted(own, key=lambda each: each.response is None):
        parts = points.get(word.statement) or [record.said[word.statement]]
        replies = [spoken[key] for line in parts if (key := (word.speaker, line.id)) in spoken]
        pair = word if word.response or not replies else max(replies, key=heard.index)
        reply = record.said[pair.response] if pair.response else None
        found = record.said[pair.statement], word.speaker, reply, word.label
        words[word.speaker, pair.response or pair.statement] = found
    return list(words.values())


def _gesture(gesture: Gesture, confirmed: list[_Word]) -> corpus_layout.HeadGesture:
    meanings = (
        label
        for statement, speaker, _, label in confirmed
        if speaker == gesture.speaker
        and statement.start <= gesture.start <= statement.end + _GESTURE_SECONDS
    )
    return corpus_layout.HeadGesture(
        **dict(_span(gesture)), kind=gesture.kind, meaning=next(meanings, None)
    )


def _span(event: Utterance | Gesture) -> corpus_layout.Span:
    return corpus_layout.Span(speaker=event.speaker, start=event.start, end=event.end)
