"""The demo's facilitator, who follows the agenda and takes one vote. The review is the user's."""

import asyncio

from hearhear.feeder.client import Feeder

# When Ana turns to each, by the demo's recording.
_TOPICS = {"The venue": 8.5, "The ticket price": 41.3, "Streaming the talks": 97.6}
_LAST_TOPIC = "The next meeting"
_QUESTION = {"text": "When do we meet next week?", "options": ["Tuesday", "Thursday"]}
_SPARE_MOTION = {"text": "Charge companies ninety euros, and students thirty.", "secret": True}
_BALLOTS = {"Ana": 1, "Ben": 1, "Cleo": 0, "Dan": 1}
_BALLOT_SECONDS = 3


async def follow_agenda(feeder: Feeder) -> None:
    await feeder.wait_until(0)
    motions = {"The ticket price": [_SPARE_MOTION], _LAST_TOPIC: [_QUESTION]}
    topics = [{"text": text, "motions": motions.get(text, [])} for text in (*_TOPICS, _LAST_TOPIC)]
    await feeder.command("agenda", topics=topics)
    await feeder.command("attendance", absent=["Eva"])
    for text, seconds in _TOPICS.items():
        await feeder.wait_until(seconds)
        await _move_to(text, feeder)


async def take_vote(feeder: Feeder) -> None:
    await _move_to(_LAST_TOPIC, feeder)
    await feeder.command("ask", None, **_QUESTION)
    for vote in await feeder.events("vote"):
        if vote["closed"] is None:
            for name, choice in _BALLOTS.items():
                await asyncio.sleep(_BALLOT_SECONDS)
                await feeder.command("ballot", name, vote=vote["id"], speaker=name, choice=choice)
    await feeder.command("pin", statement=None)


async def _move_to(text: str, feeder: Feeder) -> None:
    """Moves the meeting to that topic, unless the user has changed the agenda."""
    for topic in await feeder.events("topic"):
        if topic["text"] == text:
            await feeder.command("topic", topic=topic["id"])
