"""All that the web layer knows of a room: offers and commands in, facts for the log out."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from hearhear.errors import UserError
from hearhear.events import MOST_PEOPLE, SeatKind
from hearhear.meeting.commands import End, SeatCommand
from hearhear.meeting.log import Entry, Fact, Observed
from hearhear.rooms.recorder import MediaKeeper
from hearhear.rooms.seats import VoterConnection
from hearhear.rtc.ice import MediaNetwork

Publish = Callable[[Sequence[Observed]], Awaitable[None]]


class FullError(UserError):
    """There is no capacity for another meeting."""


class UnavailableError(Exception):
    """The room's process has gone. The meeting goes on in another, so try again."""


@dataclass(frozen=True, slots=True)
class Setup:
    """`time` and the log of what came `earlier` continue a meeting that was cut off.

    `recorded` gives the owner of the files of each person who agreed to be recorded. `names` are
    those of all the seats, connected or not.
    """

    network: MediaNetwork
    language: str | None = None
    words_only: bool = False
    vocabulary: Sequence[str] = ()
    seating: Sequence[str] = ()
    most_people: int = MOST_PEOPLE
    media: MediaKeeper | None = None
    recorded: Mapping[str, str] = field(default_factory=dict)
    names: frozenset[str] = frozenset()
    time: float = 0
    earlier: Sequence[Entry] = ()


class Room(Protocol):
    async def run(self, publish: Publish) -> bool:
        """Runs until it is stopped and all speech is analysed.

        Returns whether the meeting ended.
        """

    async def connect(
        self, speaker: str, offer: str, muted: bool, camera: bool, kind: SeatKind = "person"
    ) -> str:
        """Give the answer to someone's WebRTC offer."""

    async def check_in(self, voter: str, connection: VoterConnection) -> None:
        """Sets the state of someone who only votes. They start as `connecting`."""

    async def is_connected(self, speaker: str) -> bool: ...

    async def command(self, command: SeatCommand | End) -> None:
        """The meeting has checked who may give it."""

    async def follow(self, acts: Sequence[Fact]) -> None:
        """Passes logged acts to the pipeline: edits, typed questions and settings."""

    async def watch(self, viewers: frozenset[str | None]) -> None:
        """The seats whose pages are in view, and None for any page that shows everyone's words."""

    async def flush(self) -> None:
        """Write all the media that has been heard."""

    async def record(self, speaker: str, owner: str | None) -> None:
        """Records a speaker into `owner`'s files.

        None stops it, and no write follows the return.
        """

    async def suspend(self) -> None:
        """Stop without ending the meeting, so that it can go on after a restart."""


class Backend(Protocol):
    """Where rooms run."""

    @property
    def device(self) -> str:
        """The device that runs the models. It is empty while no worker is available."""

    async def open(self, setup: Setup) -> Room:
        """The room must then be run. It raises `FullError` if there is no capacity."""
