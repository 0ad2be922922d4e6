"""Finds who is who in a recording: a folder with a file for each person, or a single file."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import av

from hearhear.errors import UserError
from hearhear.pipeline.pipeline import MOST_PEOPLE
from hearhear.sources.media import open_media

# Going by the name lets notes and thumbnails lie in the folder, while a broken recording is an
# error instead of a person who silently goes missing.
_MEDIA_NAME = re.compile(
    r"[^.].*\.(3gp|aac|aiff?|amr|avi|caf|flac|flv|m4[av]|mk[av]|mov|mp[34]|mpe?g|m?ts|og[agv]|opus"
    r"|w64|wav|webm|wm[av])",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Person:
    name: str
    audio: Path | None
    video: Path | None
    seconds: float


def find_people(path: Path) -> list[Person]:
    try:
        files = [path] if path.is_file() else sorted(filter(is_media, path.iterdir()))
    except OSError as error:
        raise UserError(
            f"Cannot open {path}: {error.strerror}. Give a folder with one recording for each "
            "person, a single recording, or a WebVTT transcript."
        ) from error
    by_name: dict[str, list[Path]] = defaultdict(list)
    for file in files:
        by_name[unicodedata.normalize("NFC", file.stem)].append(file)
    if not by_name:
        raise UserError(
            f"The folder {path} holds no audio or video. "
            "Put in one file for each person, named after them, such as Ana.wav."
        )
    if len(by_name) > MOST_PEOPLE:
        raise UserError(
            f"The folder {path} holds {len(by_name)} people, and a meeting can have {MOST_PEOPLE}. "
            "Keep one meeting in each folder."
        )
    return [_person(name, files) for name, files in by_name.items()]


def is_media(path: Path) -> bool:
    return bool(_MEDIA_NAME.fullmatch(path.name)) and not path.is_dir()


def _person(name: str, files: list[Path]) -> Person:
    sounds, films, seconds = [], [], 0.0
    for file in files:
        with open_media(file) as container:
            cover_art = av.stream.Disposition.attached_pic
            if any(cover_art not in stream.disposition for stream in container.streams.video):
                films.append(file)
            if container.streams.audio:
                sounds.append(file)
            seconds = max(seconds, (container.duration or 0) / av.time_base)
        if file not in sounds + films:
            raise UserError(f"{file} holds no audio or video. Replace or remove it.")
    # A headset's own file is better than the sound that a camera picked up.
    sounds = [file for file in sounds if file not in films] or sounds
    for rivals in sounds, films:
        if len(rivals) > 1:
            raise UserError(f"{rivals[0]} and {rivals[1]} both record {name}. Keep only one.")
    return Person(name, next(iter(sounds), None), next(iter(films), None), seconds)
