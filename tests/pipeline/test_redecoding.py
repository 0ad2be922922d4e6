"""Utterances read with their neighbours, by the real Whisper. The voices are synthetic."""

from dataclasses import replace

import numpy as np
import pytest

from hearhear.audio.endpointing import Clip
from hearhear.models.whisper import Request, Transcription
from hearhear.models.whisper_words import Word, timed_words
from hearhear.pipeline.captions import before_loop, is_credible, text_of
from hearhear.pipeline.redecoding import Transcriber
from hearhear.signals import SAMPLE_RATE
from tests.scenes import line, words

PROPOSAL = words("I think we should move the launch to September because the battery is not ready")


def read_in_pieces(read, samples, cuts):
    transcriber, lines, said = Transcriber(read, []), [], {}
    edges = [0, *cuts, len(samples) / SAMPLE_RATE]
    for number, piece in enumerate(np.split(samples, [round(c * SAMPLE_RATE) for c in cuts])):
        clip = Clip("closed", *edges[number : number + 2], piece, 0, id=str(number))
        lines = transcriber.follow(lines, clip, [])
        said |= {each.clip.id: each.text for each in lines}
    return [words(text) for text in said.values()]


@pytest.mark.parametrize("cuts", [[1.25], [1.95], [1.1, 2.1, 3.6]])
def test_words_that_a_cut_goes_through_are_read_whole_and_once(models, cuts):
    pieces = read_in_pieces(models.recogniser.read, line("proposal"), cuts)
    assert [word for piece in pieces for word in piece] == PROPOSAL


@pytest.mark.parametrize("cut", [4.3, 4.9, 6.6])
def test_so_they_are_at_the_end_of_a_long_utterance(models, cut):
    talk = np.concatenate([line("agree"), line("proposal")])
    first, second = read_in_pieces(models.recogniser.read, talk, [cut])
    assert first + second == words("Yes I agree that is a good idea") + PROPOSAL
    assert first[:3] == ["yes", "i", "agree"]
    assert second[-1] == "ready"


def scripted(*readings):
    """A recogniser that gives each reading in turn, written as "word@seconds"."""
    waiting = iter(readings)

    def read(request):
        timed = (each.split("@") for each in next(waiting).split())
        heard = tuple(Word(f" {text}", (0,), float(at), float(at), 0) for text, at in timed)
        return Transcription(heard, 0, True, {})

    return read


@pytest.mark.parametrize(
    ("first", "together", "alone", "expected"),
    [
        ("Pay@0 130@1", "Pay@0 $135.@1", "$5.@0", ["pay 135", ""]),
        ("Any@0 more?@1", "Any@0 more?@1 No,@1.9 thanks.@2.4", "", ["any more", "no thanks"]),
        (
            "I@0 am@0.5 Linda.@1",
            "Which@0 day?@2.4",
            "Which@0 day?@0.4",
            ["i am linda", "which day"],
        ),
    ],
    ids=["the rest of a number", "a first word timed early", "a skipped sentence"],
)
def test_each_word_is_kept_once_and_in_its_own_line(first, together, alone, expected):
    said = read_in_pieces(scripted(first, together, alone), np.zeros(3 * SAMPLE_RATE), [2])
    assert said == [text.split() for text in expected]


def test_a_word_at_a_cut_is_not_read_again_once_the_line_before_is_out_of_reach():
    read = scripted("It@0 was@1 sent@2.9", "It@0 was@1 sent@2.9 to@3.2", "your@1 home@2.1")
    said = read_in_pieces(read, np.zeros(6 * SAMPLE_RATE), [3, 5])
    assert said == [["it", "was", "sent"], ["to", "your"], ["home"]]


@pytest.mark.parametrize("kept", [slice(3), slice(8, None)])
def test_sentences_that_a_long_reading_leaves_out_are_read_again(models, kept):
    readings = []

    def forgetful(request):
        readings.append(reading := models.recogniser.read(request))
        return replace(reading, words=reading.words[kept]) if len(readings) == 1 else reading

    (said,) = read_in_pieces(forgetful, np.concatenate([line("agree"), line("proposal")]), [])
    assert said == words("Yes I agree that is a good idea") + PROPOSAL


def test_two_long_utterances_with_few_words_stay_within_whispers_window(models):
    hiss = np.random.default_rng(0).normal(0, 1e-4, 14 * SAMPLE_RATE).astype(np.float32)
    talk = np.tile(np.concatenate([line("disagree"), hiss]), 2)
    said = read_in_pieces(models.recogniser.read, talk, [len(talk) / 2 / SAMPLE_RATE])
    assert said == [["no", "i", "disagree"]] * 2


def test_a_partial_caption_hears_only_what_is_new(models):
    heard = []

    def read(request):
        heard.append(len(request.samples) / SAMPLE_RATE)
        return models.recogniser.read(request)

    talk, so_far = np.concatenate([line("agree"), line("proposal"), line("disagree")]), []
    for seconds in 3, 4.5, 6, 7.5, 9:
        clip = Clip("grown", 0, seconds, talk[: round(seconds * SAMPLE_RATE)], 0)
        so_far = Transcriber(read, []).extend(so_far, clip).words
    assert words(text_of(so_far))[-5:] == ["not", "ready", "no", "i", "disagree"]
    assert max(heard) < 4.5


def test_a_script_with_no_spaces_has_words_of_whole_characters():
    tokens = list("はい、 OKです".encode())

    def decode(some):
        return bytes(some).decode(errors="replace")

    found = list(timed_words(tokens, [0] * len(tokens), np.eye(len(tokens)), decode))
    assert [word.text for word in found] == ["は", "い、", " OK", "で", "す"]
    assert [word.first for word in found] == sorted({word.first for word in found})


def made_up(*texts, log_probability=0):
    return [Word(text, (0,), 0, 0, log_probability) for text in texts]


def test_a_loop_is_cut_to_its_first_round_and_a_real_repeat_is_kept():
    looping = made_up(*"いいいね", *"そうだ" * 9, "そ")
    assert text_of(before_loop(looping)) == "いいいねそうだ"


def test_the_closing_words_of_a_video_need_better_evidence():
    assert is_credible(made_up(" I", " object.", log_probability=-0.5), doubt=0.55)
    assert not is_credible(made_up(" Thank", " you.", log_probability=-0.5), doubt=0.55)


def test_a_recogniser_that_takes_everything_for_speech_borrows_the_default_ones_doubt(
    models, monkeypatch
):
    class Credulous:
        def read(self, request):
            return replace(models.recogniser.read(request), p_no_speech=0)

    other = replace(models, recogniser_name="credulous")
    monkeypatch.setitem(vars(other), "recogniser", Credulous())
    hiss = np.random.default_rng(0).normal(0, 0.01, SAMPLE_RATE).astype(np.float32)
    assert other.reader(live=False)(Request(hiss)).p_no_speech > 0.3
    assert other.reader(live=False)(Request(line("agree"))).p_no_speech < 0.2
