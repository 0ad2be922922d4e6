"""What the API takes and gives, apart from events."""

import unicodedata
from typing import Annotated

from pydantic import AfterValidator, BaseModel, Field, StringConstraints


def _printable(name: str) -> str:
    if any(unicodedata.category(character) == "Cc" for character in name):
        raise ValueError("a name cannot hold control characters")
    return unicodedata.normalize("NFC", " ".join(name.split()))


Name = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=80),
    AfterValidator(_printable),
]


class NewRoom(BaseModel):
    name: Name = "Meeting"


class RoomInfo(BaseModel):
    id: str
    name: str
    clock: float = Field(description="Seconds from the meeting's start.")


class RoomLinks(RoomInfo):
    invite_token: str = Field(description="Lets its holder join.")
    facilitator_token: str = Field(
        description="Lets its holder see the events and end the meeting."
    )

    @property
    def invite_path(self) -> str:
        return f"/join.html#room={self.id}&token={self.invite_token}"

    @property
    def dashboard_path(self) -> str:
        return f"/dashboard.html#room={self.id}&token={self.facilitator_token}"


class Offer(BaseModel):
    name: Name
    sdp: str = Field(max_length=64_000)


class Answer(BaseModel):
    sdp: str


class Subscription(BaseModel):
    """The first message on the events socket. In the URL, a token would reach proxies' logs."""

    token: str
    after: int = Field(default=0, description="The last `seq` seen, when reconnecting.")
