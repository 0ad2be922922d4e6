"""What meeting tools call their files, and whose name is in them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from hearhear.events import UNKNOWN_SPEAKER

ZOOM_PEOPLE_FOLDER = "Audio Record"
LONGEST_NAME = 80  # every tally repeats everyone's

# Going by the name lets notes and thumbnails lie in the folder, while a broken recording is an
# error instead of a person who silently goes missing.
_MEDIA = re.compile(
    r"[^.].*\.(3g[p2]|aac|ac3|aif[cf]?|amr|ape|asf|au|avi|caf|flac|flv|m4[abv]|mk[av]|mov|mp[234]"
    r"|mpe?g|m2?ts|mxf|og[agv]|opus|sph|spx|ts|w64|wave?|web[am]|wm[av]|wv)",
    re.IGNORECASE,
)
_TRANSCRIPT = re.compile(r"[^.].*\.(vtt|srt)", re.IGNORECASE)
_ZOOM_MIX = re.compile(
    r"(?:audio|video)(\d{6,})|zoom_\d+|audio_only|GMT\d{8}-\d{6}_Recording.*", re.IGNORECASE
)
_ZOOM_PERSON = re.compile(r"audio_only_\d+_(.+)|audio(.*?\d{7,})")
_CRAIG_PERSON = re.compile(r"\d+-(.+?)(?:_0|_\d{4})?")
_VARIANT = re.compile(r"(\.transcript|\.cc|\.[a-z]{2}(-[A-Z]{2})?|_\d+x\d+)$")


def is_media(path: Path) -> bool:
    return bool(_MEDIA.fullmatch(path.name)) and not path.is_dir()


def is_transcript(path: Path) -> bool:
    return bool(_TRANSCRIPT.fullmatch(path.name)) and not path.is_dir()


def is_zoom_mix(path: Path) -> bool:
    return bool(_ZOOM_MIX.fullmatch(path.stem))


def subject(path: Path) -> str:
    """The part of the name that a recording and its transcript share."""
    return _VARIANT.sub("", path.stem)


def printable(text: str) -> str:
    """On one line, with nothing in it that a terminal would obey or that XML cannot hold."""
    text = re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", " ", text)
    return unicodedata.normalize("NFC", " ".join(text.split()))


def looks_like(name: str, other: str) -> bool:
    """Whether only case, spacing, width or unseen characters tell them apart."""

    def letters(text: str) -> str:
        return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))

    return letters(name) == letters(other)


def speakers(files: list[Path], mixes: list[Path]) -> list[str]:
    """A name for each person's file. `mixes` are Zoom's files of the whole meeting."""
    stems = [printable(file.stem) for file in files]
    if all(zoom := [_ZOOM_PERSON.fullmatch(stem) for stem in stems]):
        ids = [match[1] for mix in mixes if (match := _ZOOM_MIX.fullmatch(mix.stem)) and match[1]]
        return numbered(m[1] or _without_zoom_numbers(m[2], ids, len(files)) for m in zoom if m)
    folder = files[0].parent
    is_craig = (folder / "info.txt").exists() or folder.name.endswith("_data")
    if is_craig and all(craig := [_CRAIG_PERSON.fullmatch(stem) for stem in stems]):
        return numbered(match[1] for match in craig if match)
    return [_own(stem) for stem in stems]


def numbered(names: Iterable[str]) -> list[str]:
    """Two tracks with one name may be two people, so they are kept apart."""
    seen: Counter[str] = Counter()
    unique: list[str] = []
    for name in map(_own, names):
        candidate = name
        while candidate in unique:
            seen[name] += 1
            candidate = f"{name} ({seen[name] + 1})"
        unique.append(candidate)
    return unique


def _own(name: str) -> str:
    """Someone with a track of their own is a person, whatever it is called."""
    name = printable(name)[:LONGEST_NAME].strip() or "Unnamed"
    return f"{name} (track)" if looks_like(name, UNKNOWN_SPEAKER) else name


def _without_zoom_numbers(name: str, ids: list[str], people: int) -> str:
    """Zoom runs the name, the track's number and the recording's id together."""
    for id in ids:
        if name.endswith(id) and people < 10:
            return name.removesuffix(id)[:-1]
    return name.rstrip("0123456789")
