import asyncio

from hypothesis import given
from hypothesis import strategies as st

from hearhear.events import Health
from hearhear.live.log import EventLog


@given(ids=st.lists(st.sampled_from("abcde"), max_size=30), cut=st.integers(0, 30))
def test_a_reader_who_resumes_anywhere_ends_with_the_same_view_and_no_repeat(ids, cut):
    events = [Health(id=id_, seq=n, state="ok", message="") for n, id_ in enumerate(ids, start=1)]

    async def resume():
        log = EventLog()
        log.extend(events)
        log.close()
        return [event async for batch in log.follow(after=cut) for event in batch]

    seen = events[:cut] + asyncio.run(resume())
    assert [event.seq for event in seen] == sorted({event.seq for event in seen})
    assert {event.id: event for event in seen} == {event.id: event for event in events}
