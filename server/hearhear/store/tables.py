"""The tables. A change here needs a migration, and a line in docs/privacy.md."""

import secrets
import time
from typing import Any, Self

from sqlalchemy import JSON, ForeignKey, String
from sqlalchemy.orm import DeclarativeBase, Mapped, MappedAsDataclass, mapped_column

from hearhear.events import SeatKind

DAY_SECONDS = 24 * 3600
NO_TOKEN = "none:"


def _new_id() -> str:
    return secrets.token_hex(6)


class Row(MappedAsDataclass, DeclarativeBase):
    """A row in the server's catalogue. Times are seconds from the Unix epoch."""


class HostRow(Row, kw_only=True):
    __tablename__ = "hosts"

    id: Mapped[str] = mapped_column(primary_key=True, default_factory=_new_id)
    name: Mapped[str]
    token_hash: Mapped[str] = mapped_column(unique=True)
    created: Mapped[float] = mapped_column(default_factory=time.time)


class RoomRow(Row, kw_only=True):
    """Its tokens are kept as they are, because a host needs the links again."""

    __tablename__ = "rooms"

    id: Mapped[str] = mapped_column(primary_key=True, default_factory=_new_id)
    host_id: Mapped[str | None] = mapped_column(ForeignKey("hosts.id", ondelete="SET NULL"))
    settings: Mapped[dict[str, Any]] = mapped_column(JSON)
    invite_token: Mapped[str]
    facilitator_token: Mapped[str]
    agenda: Mapped[list[Any] | None] = mapped_column(JSON, default=None)
    created: Mapped[float] = mapped_column(default_factory=time.time)


class MeetingRow(Row, kw_only=True):
    """`terms` are what its people were told, so they stay when the room's settings change.

    It is `superseded` once another has begun in the room, even if that one is erased. Until then
    the facilitator's link opens it, and the meeting of its `earlier_id`.
    `clock` is its own time at `last_active`, which no change to the system's clock moves.
    Its `language` stays too. It is not `analysed` if no model read that language's words.
    """

    __tablename__ = "meetings"

    id: Mapped[str] = mapped_column(primary_key=True, default_factory=_new_id)
    room_id: Mapped[str] = mapped_column(ForeignKey("rooms.id", ondelete="CASCADE"), index=True)
    terms: Mapped[dict[str, Any]] = mapped_column(JSON)
    retention_days: Mapped[int]
    started: Mapped[float] = mapped_column(default_factory=time.time)
    last_active: Mapped[float] = mapped_column(default_factory=time.time)
    ended: Mapped[bool] = mapped_column(default=False)
    title: Mapped[str] = mapped_column(default="")
    language: Mapped[str | None] = mapped_column(default=None)
    imported: Mapped[bool] = mapped_column(default=False)
    superseded: Mapped[bool] = mapped_column(default=False)
    earlier_id: Mapped[str | None] = mapped_column(default=None)
    clock: Mapped[float | None] = mapped_column(default=None)
    analysed: Mapped[bool] = mapped_column(default=True)

    @property
    def seconds(self) -> float:
        return self.last_active - self.started if self.clock is None else self.clock

    def expiry(self, longest_days: int) -> float:
        """When it is erased, once it has ended, on a server with that limit."""
        return self.last_active + min(self.retention_days, longest_days) * DAY_SECONDS


class SeatRow(Row, kw_only=True):
    """Each consent is the time at which it was given, or null."""

    __tablename__ = "seats"

    id: Mapped[str] = mapped_column(primary_key=True, default_factory=_new_id)
    meeting_id: Mapped[str] = mapped_column(
        ForeignKey("meetings.id", ondelete="CASCADE"), index=True
    )
    name: Mapped[str]
    token_hash: Mapped[str] = mapped_column(unique=True)
    analysis_consent: Mapped[float]
    recording_consent: Mapped[float | None]
    training_consent: Mapped[float | None]
    removed: Mapped[bool] = mapped_column(default=False)
    erasing: Mapped[bool] = mapped_column(default=False)
    vote_only: Mapped[bool] = mapped_column(default=False)
    kind: Mapped[SeatKind] = mapped_column(String, default="person")

    @classmethod
    def without_token(cls, meeting_id: str, name: str) -> Self:
        """For someone in an import or on a shared channel, who never joins from a page."""
        return cls(
            meeting_id=meeting_id,
            name=name,
            token_hash=NO_TOKEN + secrets.token_hex(16),
            analysis_consent=time.time(),
            recording_consent=None,
            training_consent=None,
        )


class OpenItemRow(Row, kw_only=True):
    """A copy of a reviewed action or question, which outlasts its meeting's expiry.

    One that was deleted has no text, and is kept so that it is not copied again.
    """

    __tablename__ = "open_items"

    id: Mapped[str] = mapped_column(primary_key=True)
    room_id: Mapped[str] = mapped_column(ForeignKey("rooms.id", ondelete="CASCADE"), index=True)
    meeting_id: Mapped[str]
    item: Mapped[str]
    raised: Mapped[float]
    kind: Mapped[str]
    text: Mapped[str]
    owner: Mapped[str | None]
    due: Mapped[str | None]
    done: Mapped[bool]


class ErasureRow(Row, kw_only=True):
    """A meeting that is not listed, and whose folder may still have to be removed."""

    __tablename__ = "erasures"

    id: Mapped[str] = mapped_column(primary_key=True)


class JobRow(Row, kw_only=True):
    """An import or analysis that has not succeeded. An import's meeting will take its id."""

    __tablename__ = "jobs"

    id: Mapped[str] = mapped_column(primary_key=True)
    room_id: Mapped[str] = mapped_column(ForeignKey("rooms.id", ondelete="CASCADE"))
    meeting_id: Mapped[str | None] = mapped_column(ForeignKey("meetings.id", ondelete="CASCADE"))
    title: Mapped[str]
    problem: Mapped[str]
    created: Mapped[float] = mapped_column(default_factory=time.time)


class LimitRow(Row, kw_only=True):
    """One of the limits that `serve` was given, which holds until it is given again."""

    __tablename__ = "limits"

    id: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[Any] = mapped_column(JSON)


class EventStoreRow(DeclarativeBase):
    """A row in a meeting's own database."""


class EntryRow(EventStoreRow):
    """An entry of the meeting's log, as JSON, with the type of its fact."""

    __tablename__ = "log"

    seq: Mapped[int] = mapped_column(primary_key=True)
    type: Mapped[str]
    body: Mapped[str]


class PublishedRow(EventStoreRow):
    """Each event's `seq`. Events are rebuilt from the log, and this keeps their numbers stable."""

    __tablename__ = "published"

    type: Mapped[str] = mapped_column(primary_key=True)
    id: Mapped[str] = mapped_column(primary_key=True)
    seq: Mapped[int]
