"""Sorts the files of one meeting by what they are, in whichever folders they came."""

import os
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from hearhear.errors import UserError
from hearhear.sources import names
from hearhear.sources.chat import is_chat
from hearhear.sources.limits import MOST_FILES
from hearhear.sources.transcript import holds_transcript


@dataclass(frozen=True, slots=True)
class Listing:
    """`mixes` are named as recordings of everyone, and `own` are the other recordings.

    `unread` are files or folders that may be part of the meeting, each with the reason.
    """

    folder: Path
    mixes: list[Path] = field(default_factory=list)
    own: list[Path] = field(default_factory=list)
    transcripts: list[Path] = field(default_factory=list)
    unread: dict[Path, str] = field(default_factory=dict)
    chats: list[Path] = field(default_factory=list)

    @property
    def media(self) -> list[Path]:
        return self.mixes + self.own

    @property
    def names_people(self) -> bool:
        """Whether the recordings' names say who is who."""
        named = {names.whole(file) for file in self.own if not names.is_zoom_numbered(file)}
        return len(named) > 1 or any(map(names.is_zoom_person, self.own))


def list_folder(path: Path) -> list[Path]:
    try:
        return sorted(path.iterdir())
    except OSError as error:
        raise UserError(
            f"Cannot open {path}: {error.strerror}. Give a folder with one recording for each "
            "person, a zip of one, a single recording, or a transcript."
        ) from error


def beside(file: Path) -> Listing:
    """One file, and for a transcript the recording that shares its name."""
    if not (names.is_transcript(file) or names.may_be_text(file)):
        return Listing(file.parent, own=[file])
    if is_chat(file):
        return Listing(file.parent, chats=[file])
    related = [
        each for each in list_folder(file.parent) if names.subject(each) == names.subject(file)
    ]
    return Listing(file.parent, list(filter(names.is_media, related)), transcripts=[file])


def gather(folder: Path, *more: Path) -> Listing:
    """`more` are further places to look, such as an unpacked zip."""
    files = [file for root in (folder, *more) for file in walk(root)]
    homes: dict[Path, list[Path]] = defaultdict(list)
    for file in filter(names.is_media, files):
        is_inner = file.parent.name == names.ZOOM_PEOPLE_FOLDER and file.parent != folder
        homes[file.parent.parent if is_inner else file.parent].append(file)
    home = min(homes, key=lambda each: len(each.parts), default=folder)
    others = [each for each in homes if each != home]
    if apart := [each for each in others if not each.is_relative_to(home)]:
        raise UserError(
            f"{home} and {apart[0]} both hold recordings. Give one meeting at a time, "
            "with its files in one folder."
        )
    media = homes[home]
    if len(others) == 1 and all(map(names.is_zoom_mix, media)):
        media += homes[others.pop()]  # Zoom's folder of people, by another name
    mixes = [file for file in media if names.is_zoom_mix(file)] or names.stamped_parts(media)
    own = [file for file in media if file not in mixes]
    unread = dict.fromkeys(others, "its recordings are not with the others")
    misnamed = filter(names.is_misnamed, files)
    unread |= dict.fromkeys(misnamed, "its name does not end as a recording's does, such as .m4a")
    unfinished = filter(names.is_unfinished, files)
    unread |= dict.fromkeys(unfinished, "it has not been downloaded or converted to its end")
    if mixes or any(file.parent != home for file in own):
        people = [file for file in own if file.parent != home or names.is_zoom_person(file)]
        if not people and (len(own) > 1 or any(map(names.is_zoom_numbered, own))):
            people = own
        unread |= {
            file: "it is not one of the meeting tool's files" for file in own if file not in people
        }
        # One numbered file names nobody, and lacks whoever else is in the mix.
        is_lone = mixes and len(people) == 1 and names.is_zoom_numbered(people[0])
        own = [] if is_lone else people
    texts = [file for file in files if not any(map(file.is_relative_to, others))]
    texts = [file for file in texts if names.is_transcript(file) or names.may_be_text(file)]
    chats = [file for file in texts if names.may_be_text(file) and is_chat(file)]
    texts = [file for file in texts if file not in chats]
    transcripts = [file for file in texts if names.is_transcript(file) or holds_transcript(file)]
    if not transcripts:
        untimed = (file for file in texts if "transcript" in file.name.lower())
        unread |= dict.fromkeys(untimed, "it does not say when each turn was spoken")
    unknown = (
        file for file in texts if file not in transcripts and file.stem.lower().endswith("chat")
    )
    unread |= {file: "it is not laid out as Zoom's chat" for file in unknown if file.stat().st_size}
    return Listing(folder, mixes, own, transcripts, unread, chats)


def walk(folder: Path) -> list[Path]:
    """The folder's files at any depth, apart from hidden ones."""
    files = [each for each in list_folder(folder) if not each.is_dir()]
    for count, (parent, folders, inside) in enumerate(os.walk(folder)):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__")))
        files += [Path(parent, name) for name in sorted(inside) if count]
        if count > MOST_FILES:
            raise UserError(f"{folder} holds over {MOST_FILES} folders. Give one meeting's.")
    return [file for file in files if not file.name.startswith(".")]
