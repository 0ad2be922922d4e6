"""Works out what a path holds, whichever tool made it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from hearhear.errors import UserError
from hearhear.estimates.observations import Speech
from hearhear.events import UNKNOWN_SPEAKER, Health
from hearhear.sources import names
from hearhear.sources.chat import as_speech, read_chat
from hearhear.sources.corpus import is_corpus_meeting, read_corpus_meeting
from hearhear.sources.folder import Channels, Person, find_cast, not_views, whole_room
from hearhear.sources.listing import Listing, beside, gather, list_folder, walk
from hearhear.sources.media import Track, measured_seconds
from hearhear.sources.parts import Starts, part_starts
from hearhear.sources.transcript import Transcript, as_turns, read_transcript
from hearhear.sources.unzip import unzip
from hearhear.wording import N_

NO_SPEAKERS = Health(
    id="speakers",
    state="broken",
    message=N_(
        "Support and opposition need to know who speaks, and this recording does not say, so "
        "it gets captions and key statements only. Give a file for each person, or a transcript "
        "that names the speakers."
    ),
)


@dataclass(frozen=True, slots=True)
class Recording:
    """Written `turns` are analysed if there are any, and otherwise `people`.

    `room` is a recording of everyone together, which is only played back. `texts` are the files
    that its written words came from. `voices` is how many people speak in its `mix`, if known.
    """

    people: list[Person] = field(default_factory=list)
    turns: list[Speech] = field(default_factory=list)
    seating: tuple[str, ...] = ()
    room: Person | None = None
    notes: list[Health] = field(default_factory=list)
    texts: set[Path] = field(default_factory=set)
    voices: int | None = None
    chat: list[Speech] = field(default_factory=list)

    @property
    def mix(self) -> Track | None:
        """Its only sound, unless a transcript or the recording tool says who speaks."""
        return self.people[0].audio if NO_SPEAKERS in self.notes and not self.turns else None

    def with_voices(self, count: int | None) -> "Recording":
        if count and not self.mix:
            raise UserError(
                "The number of speakers is only for one mixed recording, with no transcript. "
                "Leave it out."
            )
        return replace(self, voices=count)

    @property
    def seconds(self) -> float:
        """0 if the files do not say."""
        lengths = [each.seconds for each in self.media] + [
            turn.end for turn in self.turns + self.chat
        ]
        return max(lengths, default=0)

    def seated(self, order: Sequence[str]) -> "Recording":
        known = dict.fromkeys([p.name for p in self.people] + [t.speaker for t in self.turns])
        if len(set(order)) < len(order) or not set(order) <= set(known):
            raise UserError(f"--seat takes each name once, out of {', '.join(known)}.")
        return replace(self, seating=tuple(order))

    @property
    def media(self) -> list[Person]:
        return [*self.people, *filter(None, [self.room])]

    @property
    def files(self) -> set[Path]:
        tracks = [track for person in self.media for track in (person.audio, person.video)]
        return {part.path for track in tracks if track for part in track.parts} | self.texts

    @property
    def sounds(self) -> list[Track]:
        """What to mix to hear the meeting."""
        own = [person.audio for person in self.people if person.audio]
        return own or [person.audio for person in self.media if person.audio]


@contextmanager
def open_recording(
    path: Path, channels: Channels = "auto", *, within: Path | None = None
) -> Iterator[Recording]:
    """`within` is the folder of an upload, outside which nothing may be read or written."""
    if not (archive := _archive(path)):
        yield _read(path, channels, within)
        return
    with TemporaryDirectory(prefix=".hearhear-", dir=within) as scratch:
        unzip(archive, folder := Path(scratch))
        try:
            yield _read_folder(folder, channels, folder, *[path] * path.is_dir())
        except UserError as error:
            raise UserError(str(error).replace(scratch, str(archive))) from error


def _archive(path: Path) -> Path | None:
    """The zip that a path stands for: itself, or the one in a folder that has no recording."""
    files = walk(path) if path.is_dir() else [path]
    zips = [file for file in files if file.suffix.lower() == ".zip"]
    is_unpacked = any(names.is_media(file) or is_corpus_meeting(file) for file in files)
    if not zips or is_unpacked or (len(zips) > 1 and any(map(names.is_transcript, files))):
        return None
    return _only(zips, "zips")


def _read(path: Path, channels: Channels, within: Path | None) -> Recording:
    if path.is_dir():
        return _read_folder(path, channels, within)
    if path.suffix.lower() == ".json":
        return Recording(*read_corpus_meeting(path, within))
    return _read_listing(beside(path), channels)


def _read_folder(folder: Path, channels: Channels, within: Path | None, *more: Path) -> Recording:
    if meetings := list(filter(is_corpus_meeting, list_folder(_unwrapped(folder)))):
        return _read(_only(meetings, "meetings"), channels, within)
    return _read_listing(gather(folder, *more), channels)


def _unwrapped(folder: Path) -> Path:
    """A folder that holds only one folder stands for it."""
    while True:
        listed = [each for each in list_folder(folder) if not each.name.startswith((".", "__"))]
        inner = [each for each in listed if each.is_dir()]
        if len(inner) != 1 or inner[0].is_symlink() or any(map(_is_part, listed)):
            return folder
        folder = inner[0]


def _is_part(path: Path) -> bool:
    return names.is_media(path) or names.is_transcript(path) or is_corpus_meeting(path)


def _read_listing(listing: Listing, channels: Channels) -> Recording:
    unread = dict(listing.unread)
    if listing.names_people:
        unread |= dict.fromkeys(listing.transcripts, "each person has a recording of their own")
    files = [] if listing.names_people else _best(listing.transcripts)
    written = {file: read_transcript(file) for file in files}

    def seconds(file: Path) -> float:
        if file in listing.chats:
            return 0
        return (
            max(t.end for t in written[file].turns) if file in written else measured_seconds(file)
        )

    starts = part_starts([*listing.media, *written, *listing.chats], seconds)
    if written:
        for start in {starts[file] for file in written}:
            _only([file for file in written if starts[file] == start], "transcripts")
        views = listing.mixes or listing.own
        room = whole_room(views, starts) if views else None
        recording = Recording(turns=_in_order(written, starts), room=room, texts=set(written))
    elif listing.chats and not listing.media:
        recording = Recording()
    else:
        people, room = find_cast(listing, starts, channels)
        recording = Recording(people, room=room)
    read = {starts[file] for file in written or listing.own or listing.mixes}
    why = f"that part has no {'transcript' if written else 'file for each person'}"
    unread |= {file: why for file in listing.media if starts[file] not in read}
    if listing.mixes and recording.people and not listing.own:
        others = not_views(listing.mixes, recording.people[0], starts)
        why = "it is named like another recording, but differs. Name them 'part 1' and 'part 2'"
        unread |= dict.fromkeys(others, why)
    problems = [problem for each in written.values() for problem in each.problems]
    problems += [f"{file.name} was not analysed, because {why}." for file, why in unread.items()]
    if len(read) > 1 and not written and any(map(names.is_zoom_numbered, listing.own)):
        problems.append("Each participant's number is taken to be the same in every part.")
    clocks = {starts[file]: each.clock for file, each in written.items()}
    chats = [
        read_chat(file, starts[file], recording.seconds, clocks.get(starts[file]))
        for file in _one_chat_a_part(listing.chats, starts, problems)
    ]
    speakers = [each.name for each in recording.people] + [t.speaker for t in recording.turns]
    return replace(
        recording,
        chat=as_speech([message for chat in chats for message in chat.messages], speakers),
        texts=recording.texts | set(listing.chats),
        notes=_notes(recording, problems + [each for chat in chats for each in chat.problems]),
    )


def _one_chat_a_part(chats: list[Path], starts: Starts, problems: list[str]) -> list[Path]:
    """Zoom saves a chat with the recording, and again when someone asks."""
    fullest = {starts[file]: file for file in sorted(chats, key=lambda file: file.stat().st_size)}
    others = (file for file in chats if file not in fullest.values())
    problems += [f"{file.name} was not analysed, because a longer chat was." for file in others]
    return list(fullest.values())


def _in_order(written: dict[Path, Transcript], starts: Starts) -> list[Speech]:
    """The transcripts of all the parts, as one."""
    turns = [(starts[file], turn) for file, each in written.items() for turn in each.turns]
    spellings = names.one_spelling(turn.speaker for _, turn in turns)
    lines = [(t.start + at, t.end + at, spellings[t.speaker], t.text) for at, t in turns]
    return as_turns(next(iter(written)), lines)


def _notes(recording: Recording, problems: list[str]) -> list[Health]:
    notes = [
        Health(id=f"file-{number}", state="broken", message=names.printable(problem))
        for number, problem in enumerate(problems, start=1)
    ]
    if recording.turns:
        is_nameless = all(turn.speaker == UNKNOWN_SPEAKER for turn in recording.turns)
    else:
        is_nameless = len(recording.people) == 1 and bool(recording.people[0].audio)
    return notes + [NO_SPEAKERS] * is_nameless


def _best(transcripts: list[Path]) -> list[Path]:
    """Zoom's captions (.cc.vtt) repeat its transcript, and other forms often copy a .vtt."""

    def rank(file: Path) -> tuple[bool, bool, bool]:
        return (
            not names.is_transcript(file),
            file.stem.endswith(".cc"),
            file.suffix.lower() != ".vtt",
        )

    ranked = sorted(transcripts, key=rank)
    # Zoom's text files of captions are named for no recording. The one saved by hand has names.
    captions = [file for file in ranked if file.stem.endswith("closed_caption")]
    captions.sort(key=lambda file: "saved" not in file.name)
    ranked = [file for file in ranked if file not in captions] or [
        file for file in captions if file.name == captions[0].name
    ]
    by_subject = {(file.parent, names.subject(file)): file for file in reversed(ranked)}
    return sorted(by_subject.values())


def _only(files: list[Path], kind: str) -> Path:
    if len(files) > 1:
        raise UserError(f"There are {len(files)} {kind}. Give one, such as {files[0]}.")
    return files[0]
