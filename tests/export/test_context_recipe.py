"""From ELAN files in Japanese to a bundle that a meeting runs."""

import json
from pathlib import Path

import numpy as np
import pytest
import torch
from safetensors.numpy import load_file

from hearhear.bundles import load_bundle
from hearhear.bundles.manifest import ADAPTERS_FILE
from hearhear.corpus_layout import read_corpus
from hearhear.errors import UserError
from hearhear.estimates.features import relate
from hearhear.estimates.passages import Line, passages, pieces
from hearhear.models.text import LineTokenizer
from hearhear.pipeline import Models
from hearhear.sources.replay import replay
from hearhear_export import fitting
from hearhear_export.context import recipe
from hearhear_export.scoring.playing import play
from tests.export.japanese import write_elan
from tests.scenes import latest


@pytest.fixture(scope="module")
def corpus(tmp_path_factory, hearhear):
    folder = tmp_path_factory.mktemp("japanese")
    files, tiers = write_elan(folder)
    hearhear("corpus", "elan", *files, "--map", tiers, "--out", folder / "corpus")
    return folder / "corpus"


@pytest.fixture(scope="module")
def trained(corpus, shallow):
    encoder = shallow("FacebookAI/xlm-roberta-base")
    out = corpus.parent / "bundle"
    out.mkdir()
    meetings, work = read_corpus([corpus]), corpus.parent / "work"
    config = recipe.Config(encoder, epochs=14, rate=2e-3)
    return out, recipe.train(meetings, config, None, out, work, torch.device("cpu"))


def test_the_bundle_serves_a_japanese_meeting(trained, tmp_path):
    transcript = tmp_path / "meeting.vtt"
    transcript.write_text(
        "WEBVTT\n\n00:01.000 --> 00:04.000\n<v 田中>会議を金曜日に移しましょう。\n\n"
        "00:04.500 --> 00:06.000\n<v 山本>賛成です。\n\n"
        "00:09.000 --> 00:12.000\n<v 山本>値段を上げるべきだと思います。\n\n"
        "00:12.500 --> 00:14.000\n<v 田中>それは無理だと思います。\n",
        encoding="utf-8",
    )
    events = list(replay(transcript, Models.load(trained[0], "ja")))
    assert [row["status"] for row in latest(events, "statement")] == ["agreed", "contested"]
    assert "うん" in load_bundle(trained[0]).backchannels("ja")


def test_the_server_on_int8_agrees_with_torch(trained, corpus):
    out, network = trained
    (meeting,) = read_corpus([corpus], "test")
    tokenize = LineTokenizer(Path(load_bundle(out).manifest.text_encoder, "tokenizer.json"))
    lines = [
        Line(said.speaker, said.start, said.end, tokenize(said.text)) for said in meeting.utterances
    ]
    assert len(passages(lines)) > 1
    slots = relate(lines, np.arange(len(lines)), np.zeros(len(lines), bool))
    vectors = network.encoder([pieces(lines, passage) for passage in passages(lines)])
    expected = network.head.chances(vectors, *map(torch.as_tensor, slots))["stance"].detach()
    stances = latest(play(load_bundle(out), meeting), "stance")
    assert len(stances) >= 8
    for stance in stances:
        chances = stance["p_support"], stance["p_oppose"]
        np.testing.assert_allclose(chances, expected[int(stance["response"]), :2], atol=0.05)


def test_training_goes_on_from_a_bundle(trained, corpus, hearhear, tmp_path):
    few_steps = "--epochs", "0.5", "--rate", "1e-6", "--work", tmp_path
    hearhear("train", corpus, "--start", trained[0], *few_steps, "--out", tmp_path / "more")
    before, after = (load_file(each / ADAPTERS_FILE) for each in (trained[0], tmp_path / "more"))
    assert any((before[name] != after[name]).any() for name in before)
    for name, weights in before.items():
        np.testing.assert_allclose(after[name], weights, atol=0.01)


def test_evaluate_reports_figures_with_intervals_and_baselines(trained, corpus, hearhear, tmp_path):
    printed = hearhear("evaluate", corpus, "--model", trained[0], "--json", tmp_path / "f.json")
    figures = json.loads((tmp_path / "f.json").read_text())
    accuracy = figures["会議, reference transcripts: stances"]["accuracy"]
    assert accuracy["baseline"] < 0.8 < accuracy["low"] <= accuracy["value"]
    assert figures["会議, gold pairs"]["accuracy"]["value"] > 0.8
    assert "oppose F1" in printed


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--modalities", "ta"], "names no audio"),
        (["--modalities", "x"], "some of t, a and v"),
        (["--start", "english", "--text-encoder", "other"], "keeps that bundle's encoder"),
        (["--start", "nowhere"], "Cannot read nowhere"),
    ],
)
def test_options_that_cannot_work_are_refused(corpus, hearhear, tmp_path, options, message):
    with pytest.raises(UserError, match=message):
        hearhear("train", corpus, "--out", tmp_path, *options)


def test_the_english_bundle_is_not_scored_on_japanese(corpus, hearhear):
    with pytest.raises(UserError, match="m5 is in 'ja'"):
        hearhear("evaluate", corpus)


def test_an_interrupted_run_resumes_to_the_same_weights(tmp_path, monkeypatch):
    monkeypatch.setattr(fitting, "_SAVE_EVERY_SECONDS", -1)

    def run(name, interrupt_at=None):
        torch.manual_seed(0)
        model, seen = torch.nn.Sequential(torch.nn.Dropout(), torch.nn.Linear(4, 1)), []

        def loss_of(step):
            if step == interrupt_at:
                raise KeyboardInterrupt
            seen.append(step)
            return (model(torch.ones(8, 4) * step) - 1).square().mean()

        optimizer = torch.optim.Adam(model.parameters(), 0.1)
        fitting.fit(model, optimizer, int, loss_of, 10, tmp_path / name)
        return model[1].weight, seen

    with pytest.raises(KeyboardInterrupt):
        run("broken-1.pt", interrupt_at=6)
    resumed, seen = run("broken-1.pt")
    assert seen == [6, 7, 8, 9]
    assert torch.equal(resumed, run("whole-1.pt")[0])
