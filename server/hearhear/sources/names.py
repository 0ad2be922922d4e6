"""What meeting tools call their files, and whose name is in them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from hearhear.events import FACILITATOR, UNKNOWN_SPEAKER

ZOOM_PEOPLE_FOLDER = "Audio Record"
LONGEST_NAME = 80  # every tally repeats everyone's
_NOT_THE_ROLE = f"{FACILITATOR} (speaker)"  # that name alone marks typed questions and notes

# Going by the file's ending lets notes and thumbnails lie in the folder, while a broken recording
# is an error instead of a person who silently goes missing.
_MEDIA = re.compile(
    r"[^.].*\.(3g[ap2]|aac|ac3|aif[cf]?|amr|ape|asf|au|avi|bwf|caf|eac3|f4v|flac|flv|m4[abrv]"
    r"|mk[av]|mov|mp[234]|mpe?g|m2?ts|mxf|og[agv]|opus|rf64|sph|spx|ts|vob|w64|wave?|web[am]"
    r"|wm[av]|wv)",
    re.IGNORECASE,
)
_UNFINISHED = re.compile(rf"{_MEDIA.pattern}\.(crdownload|download|part(ial)?)|.*\.zoom", re.I)
_TRANSCRIPT = re.compile(r"[^.].*\.(vtt|srt|sbv)", re.IGNORECASE)
_TEXT = re.compile(r"[^.~].*\.(txt|docx)", re.IGNORECASE)
_ZOOM_MIX = re.compile(
    r"(?:audio|video)(\d{6,})|zoom_\d+|audio_only(?:_\d{1,3})?|GMT\d{8}-\d{6}_Recording.*",
    re.IGNORECASE,
)
_ZOOM_NUMBERED = re.compile(r"GMT\d{8}-\d{6}_.*_separate_?(\d+)", re.IGNORECASE)
# Jibri's, Teams', Meet's and OBS's names for a recording: the meeting's, and when this part began.
_STAMPED = re.compile(
    r"(.+)_\d{4}(?:-\d\d){5}|(.+)-\d{8}_\d{6}(?:UTC)?-Meeting (?:Recording|Transcript)(?: \d+)?"
    r"|(.+) \(\d{4}-\d\d-\d\d \d\d[_:]\d\d GMT[^()]*\)|\d{4}-\d\d-\d\d \d\d-\d\d-\d\d"
)
# Teams adds " 1", " 2" and so on to a recording's name when that is already taken.
_COUNTED = re.compile(r"((?:.*-)?Meeting (?:Recording|Transcript)|Recording)(?: (\d{1,3}))?")
PART = re.compile(
    r"(?:^|[ _.-]{1,3}\(?|(?-i:(?<=[a-z])(?=P)))(?:(?:part|pt)[ _.-]?|(?=\d+ of \d))"
    r"(\d{1,3})(?: of \d{1,3})?(?:\)?$|(?= - ))",
    re.IGNORECASE,
)
_DOWNLOADED_AGAIN = re.compile(r"(GMT\d{8}-.*?) ?\(\d{1,2}\)")
# How the common containers begin. Craig's raw.dat is an Ogg stream too, but is no track.
_SIGNATURE = re.compile(
    rb"RIFF....WAVE|....ftyp(?!hei|avi|mif)|OggS|fLaC|ID3|\x1a\x45\xdf\xa3|#!AMR", re.DOTALL
)
_ZOOM_PERSON = re.compile(r"audio_only_\d+_(.+)|audio(.*?\d{7,})")
_CRAIG_PERSON = re.compile(r"\d+-(.+?)(?:_0|_\d{4})?")
_VARIANT = re.compile(
    r"(\.transcript|\.cc|\.chat|(?<=_Recording)newChat|\.[a-z]{2}(-[A-Z]{2})?|_\d+x\d+)$"
)


def is_media(path: Path) -> bool:
    return bool(_MEDIA.fullmatch(path.name)) and not path.is_dir()


def is_misnamed(path: Path) -> bool:
    """A recording by its first bytes, but not by its name."""
    if is_media(path) or path.name == "raw.dat" or not path.is_file():
        return False
    with suppress(OSError), path.open("rb") as file:
        return bool(_SIGNATURE.match(file.read(16)))
    return False


def is_unfinished(path: Path) -> bool:
    """A recording that is still being downloaded, or that Zoom has yet to convert."""
    return bool(_UNFINISHED.fullmatch(path.name))


def is_transcript(path: Path) -> bool:
    return bool(_TRANSCRIPT.fullmatch(path.name)) and not path.is_dir()


def may_be_text(path: Path) -> bool:
    """Only its content tells a transcript or a chat with such a name from someone's notes."""
    return bool(_TEXT.fullmatch(path.name)) and not path.is_dir()


def is_zoom_mix(path: Path) -> bool:
    return bool(_ZOOM_MIX.fullmatch(path.stem)) and not is_zoom_numbered(path)


def is_zoom_numbered(path: Path) -> bool:
    """A cloud recording gives each person a number, and no name."""
    return bool(_ZOOM_NUMBERED.fullmatch(_stem(path)))


def is_zoom_person(path: Path) -> bool:
    is_named = bool(_ZOOM_PERSON.fullmatch(path.stem)) and not is_zoom_mix(path)
    return is_named or path.parent.name == ZOOM_PEOPLE_FOLDER


def zoom_ids(files: list[Path]) -> list[str]:
    return [found[1] for file in files if (found := _ZOOM_MIX.fullmatch(file.stem)) and found[1]]


def stamped_parts(files: list[Path]) -> list[Path]:
    """The files whose names give one meeting and several start times."""
    found = {file: each for file in files if (each := _STAMPED.fullmatch(subject(file)))}
    is_one_meeting = len({each.groups() for each in found.values()}) == 1
    return list(found) if is_one_meeting and len(set(map(subject, found))) > 1 else []


def counted_parts(files: list[Path]) -> dict[Path, int]:
    """0 for "Recording" and 1 for "Recording 1", if some kind of file comes more than once."""
    found = {file: each for file in files if (each := _COUNTED.fullmatch(subject(file)))}
    numbers = {file: int(each[2] or 0) for file, each in found.items()}
    kinds = Counter(kind for kind, _ in {(file.suffix, n) for file, n in numbers.items()})
    return numbers if max(kinds.values(), default=0) > 1 else {}


def whole(path: Path) -> str:
    """The part of the name that all the parts of one recording share."""
    name = subject(path)
    return found[1] if (found := _COUNTED.fullmatch(name)) else PART.sub("", name)


def subject(path: Path) -> str:
    """The part of the name that a recording and its transcript share."""
    return _VARIANT.sub("", _stem(path))


def _stem(path: Path) -> str:
    """Without the number that a browser adds to a second download from Zoom's cloud."""
    return found[1] if (found := _DOWNLOADED_AGAIN.fullmatch(path.stem)) else path.stem


def printable(text: str) -> str:
    """On one line, with nothing in it that a terminal would obey or that XML cannot hold."""
    text = re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", " ", text)
    return unicodedata.normalize("NFC", " ".join(text.split()))


def looks_like(name: str, other: str) -> bool:
    """Whether only case, spacing, width or unseen characters tell them apart."""
    return name_key(name) == name_key(other)


def name_key(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name).casefold())) or name


def one_spelling(written: Iterable[str]) -> dict[str, str]:
    """Maps each spelling of a name to its commonest, preferring one in mixed case."""
    counts = Counter(written)
    chosen = {name_key(name): UNKNOWN_SPEAKER for name in ("", UNKNOWN_SPEAKER)}
    chosen[name_key(FACILITATOR)] = _NOT_THE_ROLE
    for name in sorted(counts, key=lambda name: (name.isupper() or name.islower(), -counts[name])):
        chosen.setdefault(name_key(name), name)
    return {name: chosen[name_key(name)] for name in counts}


def speakers(files: list[Path], mixes: list[Path], *, in_parts: bool = False) -> list[str]:
    """A name for each person's file. `mixes` are Zoom's files of the whole meeting."""
    stems = ["" if in_parts and _COUNTED.fullmatch(file.stem) else _stem(file) for file in files]
    stems = [printable(PART.sub("", stem).strip(" -") if in_parts else stem) for stem in stems]
    if all(cloud := [_ZOOM_NUMBERED.fullmatch(stem) for stem in stems]):
        return [f"Participant {match[1][:9]}" for match in cloud if match]
    zoom = [_ZOOM_PERSON.fullmatch(stem) for stem in stems]
    if all(zoom) and not any(map(is_zoom_mix, files)):
        ids = zoom_ids(mixes)
        return numbered(m[1] or _without_zoom_numbers(m[2], ids, len(files)) for m in zoom if m)
    folder = files[0].parent
    is_craig = (folder / "info.txt").exists() or folder.name.endswith("_data")
    if is_craig and all(craig := [_CRAIG_PERSON.fullmatch(stem) for stem in stems]):
        return numbered(match[1] for match in craig if match)
    return [_own(stem or "Everyone" * in_parts) for stem in stems]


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
    if looks_like(name, FACILITATOR):
        return _NOT_THE_ROLE
    return f"{name} (track)" if looks_like(name, UNKNOWN_SPEAKER) else name


def _without_zoom_numbers(name: str, ids: list[str], people: int) -> str:
    """Zoom runs the name, the track's number and the recording's id together."""
    for id in ids:
        if name.endswith(id) and people < 10:
            return name.removesuffix(id)[:-1]
    return name.rstrip("0123456789")
