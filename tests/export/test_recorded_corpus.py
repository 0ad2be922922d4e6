"""Both recipes on a corpus with sound and pictures, and their bundles in the pipeline."""

import csv
import json
from functools import partial

import av
import numpy as np
import pytest
import torch

from hearhear.bundles import load_bundle
from hearhear.bundles.manifest import AUDIO_FILE
from hearhear.corpus_layout import Meeting, Person, read_corpus, write_meeting
from hearhear.estimates.timeline import Timeline
from hearhear.models.vit import VideoEncoder, VideoEncoding
from hearhear.models.wav2vec2 import AudioEncoding
from hearhear.pipeline import Models
from hearhear.sources.replay import replay
from hearhear_export.corpus.pairs import gold_pairs
from hearhear_export.paper import recipe as paper
from hearhear_export.pretrained import pretrained_model, pretrained_tokenizer
from tests.scenes import AGREEMENT, latest, line, scene, write_folder

VIT = "facebook/dinov2-small"
ANSWERS = {"yes": ("Yes.", "support"), "no": ("No.", "oppose"), "thanks": ("Thank you.", "neutral")}


def film(path, seconds):
    with av.open(path, "w") as container:
        stream = container.add_stream("mpeg4", rate=2, width=64, height=48)
        for index in range(2 * seconds):
            frame = av.VideoFrame.from_ndarray(np.full((48, 64, 3), 4 * index, np.uint8), "rgb24")
            container.mux(stream.encode(frame))
        container.mux(stream.encode())


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """Ana makes a proposal three times, and Ben, who has a camera, answers in three ways."""
    folder = tmp_path_factory.mktemp("recorded")
    turns, said, responses = [], [], []
    for index, (name, (text, label)) in enumerate(ANSWERS.items()):
        at = 7 * index
        turns += [("Ana", at, "proposal"), ("Ben", at + 5.5, name)]
        statement = {"speaker": "Ana", "start": at, "end": at + len(line("proposal")) / 16_000}
        response = {"speaker": "Ben", "start": at + 5.5, "end": at + 6.3}
        said += [statement | {"text": "We should move the launch."}, response | {"text": text}]
        responses.append({"statement": statement, "response": response, "label": label})
    write_folder(folder / "media", scene(*turns, seconds=22))
    film(folder / "media" / "Ben.mp4", 22)
    people = [
        {"name": "Ana", "audio": {"path": "media/Ana.wav"}},
        {"name": "Ben", "audio": {"path": "media/Ben.wav"}, "video": {"path": "media/Ben.mp4"}},
    ]
    for split in "train", "dev", "test":
        facts = {"id": split, "source": "tiny", "group": split, "split": split, "language": "en"}
        write_meeting(Meeting(**facts, people=people, utterances=said, responses=responses), folder)
    return folder


@pytest.fixture(scope="module")
def encoder(shallow):
    return shallow("sentence-transformers/all-MiniLM-L6-v2")


@pytest.fixture(scope="module")
def train(corpus, encoder, hearhear, tmp_path_factory):
    work = tmp_path_factory.mktemp("work")
    return partial(hearhear, "train", corpus, "--text-encoder", encoder, "--work", work)


def test_a_text_audio_and_video_bundle_agrees_with_torch_and_runs_live(corpus, encoder, tmp_path):
    audio, video = AudioEncoding(), VideoEncoding(encoder=VIT)
    settings = paper.Settings(encoder, True, audio, video, epochs=25, rate=5e-4)
    meetings = read_corpus([corpus])
    network = paper.train(meetings, [settings], 1, tmp_path, tmp_path, torch.device("cpu"))
    bundle, timeline = load_bundle(tmp_path), Timeline()
    examples = paper.examples_of(meetings, settings, pretrained_tokenizer(encoder, 99))[0]["dev"]
    for pair, example in zip(gold_pairs(meetings[0], audio, video)[1], examples, strict=True):
        statement, response = map(timeline.update, pair[:2])
        chance = bundle.predict_pair(timeline.window(response), statement).p_support
        expected = network([example.statement], [example.response]).softmax(-1)[0, 1].item()
        assert chance == pytest.approx(expected, abs=0.03)
        assert (chance > 0.5) == (pair.label == "support")

    folder = write_folder(tmp_path / "meeting", scene(AGREEMENT[0], ("Ben", 6, "yes")))
    film(folder / "Ben.mp4", 10)
    events = list(replay(folder, Models.load(tmp_path)))
    (stance,) = latest(events, "stance")
    assert (stance["label"], stance["evidence"]) == ("support", ("words", "audio", "gesture"))
    assert latest(events, "importance")[0]["important"]  # lent by the shipped bundle


def test_a_sweep_reports_every_window_and_seed(train, tmp_path):
    options = [
        "--recipe",
        "paper",
        "--modalities",
        "a",
        "--seeds",
        2,
        "--window",
        32,
        "--window",
        128,
    ]
    wav2vec2 = ["--audio-encoder", AudioEncoding().encoder, "--audio-layer", AudioEncoding().layer]
    printed = train("--out", tmp_path, *options, *wav2vec2)
    with (tmp_path / "results.csv").open() as file:
        runs = [
            (row["window"], row["seed"]) for row in csv.DictReader(file) if row["split"] == "test"
        ]
    assert runs == [("32", "0"), ("32", "1"), ("128", "0"), ("128", "1")]
    assert "test, w = 32: accuracy" in printed
    assert load_bundle(tmp_path).manifest.inputs == ("audio",)


@pytest.fixture(scope="module")
def listening(train, tmp_path_factory):
    out = tmp_path_factory.mktemp("listening")
    train("--out", out, "--epochs", 60)
    return out


def test_the_context_recipe_listens_and_is_scored_from_audio(listening, corpus, hearhear, tmp_path):
    assert load_bundle(listening).manifest.inputs == ("words", "timing", "audio")
    forms = ["--form", "audio", "--form", "early"]
    hearhear("evaluate", corpus, "--model", listening, *forms, "--json", tmp_path / "figures")
    figures = json.loads((tmp_path / "figures").read_text())
    assert figures["tiny, from audio: stances"]["of those, the right statement"]["value"] > 0
    assert "tiny, early stances" in figures


@pytest.mark.parametrize(("language", "is_kept"), [("en", True), ("de", False)])
def test_a_bundle_trained_further_on_transcripts_keeps_the_audio_head_of_their_language(
    listening, corpus, hearhear, tmp_path, language, is_kept
):
    for meeting in read_corpus([corpus]):
        people = tuple(Person(name=person.name) for person in meeting.people)
        write_meeting(meeting.model_copy(update={"people": people, "language": language}), tmp_path)
    options = "--epochs", 1, "--work", tmp_path / "work", "--out", tmp_path / "more"
    hearhear("train", tmp_path, "--start", listening, *options)
    before, after = (load_bundle(each).manifest for each in (listening, tmp_path / "more"))
    assert after.short_audio == (before.short_audio if is_kept else None)
    assert after.checksums.get(AUDIO_FILE) == (before.checksums[AUDIO_FILE] if is_kept else None)


def test_the_video_encoder_agrees_with_torch():
    pixels = np.linspace(0, 255, 224 * 224 * 3).reshape(224, 224, 3).astype(np.uint8)
    pixels[60:160, 80:140] = 200, 30, 30
    standard = (pixels / 255 - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225]
    picture = torch.tensor(standard, dtype=torch.float32).permute(2, 0, 1)[None]
    expected = pretrained_model(VIT)(picture).last_hidden_state[:, 0]
    vectors = VideoEncoder.load(VideoEncoding(encoder=VIT)).encode(pixels)
    assert torch.cosine_similarity(torch.tensor(vectors), expected).item() > 0.95
