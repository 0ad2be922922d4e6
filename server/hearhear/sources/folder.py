"""Finds who is who among media files: a file, a track or a channel for each person."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import av

from hearhear.errors import UserError
from hearhear.events import MOST_PEOPLE
from hearhear.sources import names
from hearhear.sources.channels import are_separate_microphones
from hearhear.sources.limits import MOST_HOURS, check_length, check_people
from hearhear.sources.listing import Listing, gather
from hearhear.sources.media import Track, holds_nothing, joined, measured_seconds, open_media
from hearhear.sources.mixes import differ, repeats
from hearhear.sources.packets import packets
from hearhear.sources.parts import Starts, part_starts

Channels = Literal["auto", "people", "mix"]
"""What the channels or tracks of a single file are."""


@dataclass(frozen=True, slots=True)
class Person:
    name: str
    audio: Track | None
    video: Track | None
    seconds: float


@dataclass(frozen=True, slots=True)
class Contents:
    """`tracks` are the tags of its audio streams, and `channels` those of the first."""

    path: Path
    tracks: list[dict[str, str]]
    channels: int
    has_video: bool
    seconds: float
    is_empty: bool

    @property
    def sound(self) -> Track | None:
        """All of its tracks together."""
        return joined(Track(self.path, stream) for stream in range(len(self.tracks)))

    @property
    def film(self) -> Track | None:
        return Track(self.path) if self.has_video else None


def find_people(path: Path, channels: Channels = "auto") -> list[Person]:
    """`path` is one media file, or a folder of them."""
    listing = Listing(path.parent, own=[path]) if path.is_file() else gather(path)
    return find_cast(listing, part_starts(listing.media, measured_seconds), channels)[0]


def find_cast(
    listing: Listing, starts: Starts, channels: Channels
) -> tuple[list[Person], Person | None]:
    """The people, and a recording of them all if there is one besides."""
    if not listing.media:
        raise UserError(
            f"The folder {listing.folder} holds no audio, video or transcript. "
            "Put in one file for each person, named after them, such as Ana.wav."
        )
    if not listing.own:
        return [whole_room(listing.mixes, starts)], None
    parts = _by_start(listing.own, starts)
    is_one_file = len(listing.own) == len(parts) and not (listing.mixes or listing.names_people)
    heard: dict[str, list[Person]] = defaultdict(list)
    mixes = list(listing.mixes)
    for start, files in parts.items():
        called = names.speakers(files, listing.mixes, in_parts=len(parts) > 1)
        if is_one_file:
            people = _people_in_file(files[0], called[0], channels)
            mixes += files * (len(people) > 1)  # it may have a picture of them all
        else:
            people, found = _people_in_files(files, called, channels)
            mixes += found
        for person in people:
            heard[person.name].append(_later(person, start))
    check_people(f"The folder {listing.folder}", len(heard), MOST_PEOPLE)
    people = [_in_turn(name, each) for name, each in heard.items()]
    return people, whole_room(mixes, starts) if mixes else None


def whole_room(files: list[Path], starts: Starts) -> Person:
    """Tools save several views of each part. The largest picture and one sound will do."""
    parts = []
    for start, views in _by_start(files, starts).items():
        found = sorted(map(contents, views), key=lambda each: -each.path.stat().st_size)
        if all(map(names.is_zoom_numbered, views)):
            sound = joined(each.sound for each in found)
        else:
            sound = next((each.sound for each in found if each.tracks), None)
        film = next((each.film for each in found if each.has_video), None)
        parts.append(_later(Person("", sound, film, max(each.seconds for each in found)), start))
    return _in_turn("Everyone", parts)


def not_views(files: list[Path], room: Person, starts: Starts) -> list[Path]:
    """Those of the `room`'s files that are named like another's view, but hold other sound."""
    heard = {starts[part.path]: part.path for part in (room.audio.parts if room.audio else ())}
    return [
        file
        for file in files
        if (chosen := heard.get(starts[file], file)) != file
        and contents(file).tracks
        and differ(Track(file), Track(chosen))
    ]


def contents(path: Path) -> Contents:
    with open_media(path) as container:
        cover_art = av.stream.Disposition.attached_pic
        sounds = container.streams.audio
        if not all(each.codec_context for each in sounds):
            raise UserError(f"{path} is damaged, or its sound is in a codec that FFmpeg lacks.")
        found = Contents(
            path,
            tracks=[{key.lower(): tag for key, tag in each.metadata.items()} for each in sounds],
            channels=sounds[0].channels if sounds else 0,
            has_video=any(cover_art not in each.disposition for each in container.streams.video),
            seconds=(container.duration or 0) / av.time_base,
            is_empty=not any(packet.size for packet in packets(container)),
        )
    if not (found.tracks or found.has_video):
        raise UserError(f"{path} holds no audio or video. Replace or remove it.")
    if found.seconds > MOST_HOURS * 3600:  # a header can say anything
        found = replace(found, seconds=measured_seconds(path))
    check_length(path, found.seconds)
    return found


def _by_start(files: list[Path], starts: Starts) -> dict[float, list[Path]]:
    return {
        start: [file for file in files if starts[file] == start]
        for start in sorted({starts[file] for file in files})
    }


def _later(person: Person, seconds: float) -> Person:
    def moved(track: Track | None) -> Track | None:
        return track and joined(replace(each, offset=-seconds or 0) for each in track.parts)

    return Person(person.name, moved(person.audio), moved(person.video), person.seconds + seconds)


def _in_turn(name: str, parts: list[Person]) -> Person:
    sound, film = joined(each.audio for each in parts), joined(each.video for each in parts)
    check_length("The recording", seconds := max(each.seconds for each in parts))
    return Person(name, sound, film, seconds)


def _people_in_file(path: Path, name: str, channels: Channels) -> list[Person]:
    found = contents(path)
    if found.is_empty:
        raise holds_nothing(path)
    tracks: list[tuple[str, Track]] = []
    if channels != "mix" and len(found.tracks) > 1:
        tracks = _titled_tracks(found)
    elif channels != "mix" and found.channels > 1:
        check_people(path, found.channels, MOST_PEOPLE)
        if channels == "people" or are_separate_microphones(path, found.channels):
            tracks = [(f"Channel {n + 1}", Track(path, channel=n)) for n in range(found.channels)]
    if not tracks:
        return [Person(name, found.sound, found.film, found.seconds)]
    if channels == "auto":
        repeated = repeats([track for _, track in tracks], copies=True)
        tracks = [each for at, each in enumerate(tracks) if at not in repeated]
    if len(tracks) == 1:
        return [Person(name, tracks[0][1], found.film, found.seconds)]
    return [Person(title, track, None, found.seconds) for title, track in tracks]


def _titled_tracks(found: Contents) -> list[tuple[str, Track]]:
    """Jitsi gives someone a new track after a long mute, with the same id."""
    streams: dict[object, list[int]] = defaultdict(list)
    for number, tags in enumerate(found.tracks):
        streams[tags.get("endpoint_id") or number].append(number)
    check_people(found.path, len(streams), MOST_PEOPLE)
    titles, tracks = [], []
    for first, *later in streams.values():
        tags = found.tracks[first]
        title = names.printable(tags.get("title") or tags.get("endpoint_id", ""))
        titles.append(title or f"Track {first + 1}")
        tracks.append(Track(found.path, first, more=tuple(Track(found.path, n) for n in later)))
    return list(zip(names.numbered(titles), tracks, strict=True))


def _people_in_files(
    files: list[Path], called: list[str], channels: Channels
) -> tuple[list[Person], list[Path]]:
    """The people, and the files that turn out to be a mix of the others."""
    by_name: dict[str, list[Path]] = defaultdict(list)
    for name, file in zip(called, files, strict=True):
        by_name[name].append(file)
    check_people(f"The folder {files[0].parent}", len(by_name), MOST_PEOPLE)
    people = [_person(name, each) for name, each in by_name.items()]
    sounds = {person.name: person.audio for person in people if person.audio}
    repeated = repeats(list(sounds.values()), copies=False) if channels == "auto" else ()
    mixes = [name for at, name in enumerate(sounds) if at in repeated]
    return [p for p in people if p.name not in mixes], [f for name in mixes for f in by_name[name]]


def _person(name: str, files: Iterable[Path]) -> Person:
    found = list(map(contents, files))
    films = [each for each in found if each.has_video]
    sounds = [each for each in found if each.tracks]
    # A headset's own file is better than the sound that a camera picked up.
    sounds = [each for each in sounds if each not in films] or sounds
    for first, *rivals in filter(None, (sounds, films)):
        if rivals:
            raise UserError(f"{first.path} and {rivals[0].path} both record {name}. Keep only one.")
    sound, film = joined(each.sound for each in sounds), joined(each.film for each in films)
    return Person(name, sound, film, max(each.seconds for each in found))
