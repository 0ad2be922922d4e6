"""Clustering, on made-up embeddings: each person is a direction, blurred."""

from dataclasses import replace

import numpy as np
import pytest

from hearhear.diarisation.hindsight import find_voices
from hearhear.diarisation.turns import Span, Turn
from hearhear.diarisation.voices import Voices
from hearhear.events import MOST_PEOPLE


def turns(*spoken):
    """Each is a person's number, or several, and the seconds."""
    random = np.random.default_rng(0)

    def embedding(who):
        own = np.eye(256)[np.atleast_1d(who) + 1].mean(axis=0)
        return 0.72 * np.eye(256)[0] + 0.5 * own + 0.01 * random.standard_normal(256)

    return [Turn(at, at + 1, seconds, embedding(who)) for at, (who, seconds) in enumerate(spoken)]


def as_they_come(heard):
    return list(map(Voices().learn, heard))


both_ways = pytest.mark.parametrize("numbers", [find_voices, as_they_come])


@both_ways
def test_voices_are_numbered_in_order_of_speaking(numbers):
    assert numbers(turns((7, 2), (3, 2), (7, 0.4), (5, 3), (3, 1))) == [0, 1, 0, 2, 1]


@both_ways
def test_a_word_that_is_like_two_people_or_like_nobody_has_no_speaker(numbers):
    heard = turns((0, 3), (1, 3), ([0, 1], 0.5), (2, 0.5))
    assert numbers([*heard, Turn(9, 10)]) == [0, 1, None, None, None]


@both_ways
def test_laughs_in_a_long_meeting_are_not_people_but_a_latecomer_is(numbers):
    talk = [(n % 2, 5) for n in range(100)] + [(10 + n, 1) for n in range(30)] + [(2, 1.5)] * 8
    found = numbers(turns(*talk))
    assert (set(found[100:130]), found[-1]) == ({None}, 2)


@both_ways
def test_there_are_no_more_voices_than_a_meeting_has_people(numbers):
    found = numbers(turns(*((n, 9) for n in range(40))))
    assert len(set(found) - {None}) <= MOST_PEOPLE


@pytest.mark.parametrize(("label", "number"), [(1, 0), (2, 1)])
def test_the_segmentation_decides_live_between_voices_that_are_much_alike(label, number):
    first, second = turns((0, 3), ([0, 1], 3))
    second = replace(second, label=label, before=(Span(first.start, first.end, 1),))
    assert as_they_come([first, second]) == [0, number]


def test_live_voices_recover_from_a_turn_given_to_the_wrong_one():
    heard = turns((0, 1), ([0, 1, 1], 1), (1, 3), (1, 3), (0, 3), (1, 3))
    assert as_they_come(heard) == [0, 0, 1, 1, 0, 1]


@pytest.mark.parametrize("count", [1, 2, 3])
def test_a_given_count_holds(count):
    heard = turns(*((n % 3, 2) for n in range(12)))
    assert len(set(find_voices(heard, count)) - {None}) == count
    assert find_voices([Turn(0, 1)], count) == [None]
