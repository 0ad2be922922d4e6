import asyncio
from types import SimpleNamespace

from hypothesis import given
from hypothesis import strategies as st

from hearhear.events import Health, Seat
from hearhear.meeting import Meeting
from hearhear.meeting.log import Caption
from hearhear.rooms.feed import EventFeed
from hearhear.rooms.journal import Journal


@given(ids=st.lists(st.sampled_from("abcde"), max_size=30), cut=st.integers(0, 30))
def test_a_reader_who_resumes_anywhere_ends_with_the_same_view_and_no_repeat(ids, cut):
    events = [Health(id=id_, seq=n, state="ok", message="") for n, id_ in enumerate(ids, start=1)]

    async def resume():
        log = EventFeed()
        log.extend(events)
        log.close()
        return [event async for batch in log.follow(after=cut) for event in batch]

    seen = events[:cut] + asyncio.run(resume())
    assert [event.seq for event in seen] == sorted({event.seq for event in seen})
    assert {event.id: event for event in seen} == {event.id: event for event in events}


CAPTIONS = st.builds(
    Caption,
    id=st.sampled_from("abcdefgh"),
    speaker=st.just("Ana"),
    start=st.just(0),
    end=st.just(1),
    text=st.sampled_from(["", "Yes.", "No."]),
    final=st.booleans(),
)


@given(batches=st.lists(st.lists(CAPTIONS, max_size=4), max_size=8), data=st.data())
def test_a_snapshot_and_the_events_after_it_equal_the_full_log(batches, data):
    """The reader takes its snapshot at any point, and then reads as seldom as it likes."""
    cut, kept, meeting = data.draw(st.integers(0, len(batches))), [], Meeting()

    async def read():
        journal = Journal(meeting, SimpleNamespace(keep=kept.append), lambda: 0)
        for batch in batches[:cut]:
            meeting.observe(batch)
            await journal.save()
        seen = journal.feed.since(0)
        follower = journal.feed.follow(seen[-1].seq if seen else 0)
        for batch in batches[cut:]:
            meeting.observe(batch)
            await journal.save()
            if journal.feed.since(seen[-1].seq if seen else 0) and data.draw(st.booleans()):
                seen += await anext(follower)
        journal.feed.close()
        return seen + [event async for batch in follower for event in batch]

    seen = asyncio.run(read())
    assert [event.seq for event in seen] == sorted({event.seq for event in seen})
    assert {(e.type, e.id): e for e in seen} == {(e.type, e.id): e for e in meeting.events()}
    stored = {seq: entry for change in kept for seq, entry in change.entries.items()}
    assert list(filter(None, stored.values())) == meeting.log


def test_someone_with_a_seat_is_spared_the_other_voters_seats():
    feed, seats = EventFeed(), {"Ana": True, "Ben": False, "Cy": True}
    for seq, (name, vote_only) in enumerate(seats.items(), start=1):
        about = {"connection": "connected", "vote_only": vote_only}
        feed.extend([Seat(id=name, speaker=name, seq=seq, **about)])
    assert [seat.id for seat in feed.since(0)] == list(seats)
    assert [seat.id for seat in feed.since(0, "Ana")] == ["Ana", "Ben"]
    assert [seat.id for seat in feed.since(1, "Ana") + feed.since(0, "Ben")] == ["Ben", "Ben"]
