"""Random meetings in a real store, on a disk that refuses some of the writes."""

import random
from contextlib import closing, suppress

import pytest

from hearhear.errors import UserError
from hearhear.meeting.core import Change
from hearhear.recordings.erasures import erased
from hearhear.store.catalogue import Catalogue
from hearhear.store.events import EventStore
from tests.meeting.test_one_record import PEOPLE, RandomMeeting, by_key, check_views
from tests.store.test_store import add_meeting
from tests.web.servers import bytes_under


class StoredRandomMeeting(RandomMeeting):
    """As in a journal, what cannot be stored waits for the next write."""

    def __init__(self, seed, store):
        self.store, self.unsaved, self.disk = store, Change(), random.Random(seed)
        super().__init__(seed)

    def commit(self):
        self.unsaved.extend(change := self.meeting.commit())
        if self.disk.random() < 0.2:
            self.save()
        self.events += change.events
        return change.events

    def save(self):
        self.store.keep(self.unsaved)
        self.unsaved = Change()

    def loaded(self):
        self.save()
        self.store.close()
        return self.store.load()


@pytest.mark.parametrize("seed", range(100, 103))
def test_the_disk_gives_back_what_was_shown_and_nothing_that_was_struck_or_erased(seed, tmp_path):
    with closing(Catalogue(tmp_path)) as catalogue:
        talk = StoredRandomMeeting(seed, EventStore(catalogue, add_meeting(catalogue)))
        for number in range(90):
            talk.fail_over() if number % 20 == 19 else talk.step()
            if number % 10 == 9:
                assert by_key(talk.loaded().events()) == by_key(talk.events)
        talk.meeting.end(talk.now)
        talk.commit()
        for name in talk.dice.sample(PEOPLE, 2):
            for _ in range(5):
                talk.count += 1
                with suppress(UserError):
                    talk.correct()
            shown = erased(talk.loaded(), name, talk.now)
            talk.store.rewrite(shown)
            talk.restart()
            assert talk.meeting.events() == shown.events()
            check_views(talk.meeting)
            disk = bytes_under(tmp_path)
            assert not [word for word in [f'"{name}', *talk.struck] if word.encode() in disk]
        talk.store.close()
