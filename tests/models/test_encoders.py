"""The hand-built int8 graphs against their torch originals."""

import json
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pytest
import torch
import transformers
from scipy.signal import resample_poly

from hearhear.errors import UserError
from hearhear.models.cache import exported
from hearhear.models.spectrogram import log_mel
from hearhear.models.wav2vec2 import AudioEncoder, AudioEncoding
from hearhear.models.whisper import Request, Whisper
from hearhear.pipeline.captions import unlikelihood
from hearhear.pipeline.models import default_recogniser
from tests.pretrained import checkpoint
from tests.scenes import gain, line, words

ENGLISH_RECOGNISER = default_recogniser("en", "cpu")


@pytest.fixture(scope="module")
def whisper():
    return Whisper.load(ENGLISH_RECOGNISER)


@pytest.fixture(scope="module")
def encoder():
    return AudioEncoder.load(AudioEncoding())


@pytest.mark.parametrize("bands", [80, 128])
def test_the_spectrogram_is_whispers(bands):
    samples = np.pad(line("agree"), (0, 8000))
    extractor = transformers.WhisperFeatureExtractor(feature_size=bands)
    expected = extractor(samples, sampling_rate=16000).input_features[0].T
    ours = log_mel(samples, bands)
    np.testing.assert_allclose(ours, expected[: len(ours)], atol=1e-3)


def test_whisper_reads_what_torch_reads_with_its_full_window(whisper):
    source = checkpoint(ENGLISH_RECOGNISER)
    processor = transformers.WhisperProcessor.from_pretrained(source)
    original = transformers.WhisperForConditionalGeneration.from_pretrained(source)
    samples = np.pad(line("proposal"), 3000)
    features = processor(samples, sampling_rate=16000, return_tensors="pt").input_features
    expected = processor.batch_decode(original.generate(features), skip_special_tokens=True)[0]
    assert whisper.read(Request(samples)).text.replace(",", "") == expected.strip().replace(",", "")


def test_the_multilingual_whisper_keeps_enough_padding_for_a_short_turn_by_phone():
    by_phone = resample_poly(resample_poly(line("disagree"), 1, 2), 2, 1).astype(np.float32)
    multilingual = Whisper.load(default_recogniser("de", "cpu"))
    assert multilingual.read(Request(np.pad(by_phone, 3000))).text == "No, I disagree."


def test_a_guess_right_or_wrong_changes_no_word(whisper):
    plain = whisper.read(Request(line("proposal")))
    for guess in plain.tokens, plain.tokens[:4] + plain.tokens[7:], plain.tokens[::-1]:
        assert whisper.read(Request(line("proposal"), guess=guess)).tokens == plain.tokens


def test_gain_changes_no_word(whisper):
    faint, loud = (whisper.read(Request(line("agree") * gain(db))) for db in (-50, 0))
    assert faint.text == loud.text


def test_the_gpus_graphs_read_a_batch_as_the_cpus_read_each_alone(whisper):
    """They run on the CPU here."""
    folder = exported("hearhear.models.export.whisper", ENGLISH_RECOGNISER, half=True)
    half = Whisper(folder, ENGLISH_RECOGNISER, "cpu")
    requests = [
        Request(np.pad(line("no"), 3000)),
        Request(line("proposal"), guess=whisper.tokens("I think we could move the lunch")),
        Request(line("agree"), context=whisper.tokens("Well.")),
    ]
    together, alone = half.read_together(requests), [half.read(each) for each in requests]
    assert [r.tokens for r in together] == [r.tokens for r in alone]
    assert [unlikelihood(r.words) for r in together] == pytest.approx(
        [unlikelihood(r.words) for r in alone], abs=0.02
    )
    assert [words(r.text) for r in together] == [words(whisper.read(r).text) for r in requests]


def test_a_checkpoint_with_missing_or_null_settings_gives_the_same_words(
    whisper, tmp_path, monkeypatch
):
    source, own = Path(checkpoint(ENGLISH_RECOGNISER)), tmp_path / "fine-tuned"
    own.mkdir()
    for name in "model.safetensors", "tokenizer.json":
        (own / name).symlink_to(source / name)
    nulls = dict.fromkeys(["suppress_tokens", "begin_suppress_tokens", "alignment_heads"])
    config = json.loads((source / "config.json").read_bytes()) | nulls
    (own / "config.json").write_text(json.dumps(config))
    monkeypatch.setenv("HEARHEAR_CACHE", str(tmp_path / "cache"))
    request = Request(line("agree"))
    assert Whisper.load(str(own)).read(request).text == whisper.read(request).text


def test_an_english_recogniser_refuses_another_language(whisper):
    with pytest.raises(UserError, match="does not know the language 'ja'"):
        whisper.speaking("ja")


@pytest.mark.parametrize("half", [False, True])
def test_wav2vec2_agrees_with_torch(half):
    encoding = AudioEncoding()
    folder = exported(
        "hearhear.models.export.wav2vec2",
        encoding.encoder, layers=encoding.layer, half=half,
    )  # fmt: skip
    encoder = AudioEncoder(folder, encoding, "cpu")
    window = line("proposal")[: encoder.encoding.window_samples]
    original = transformers.Wav2Vec2Model.from_pretrained(checkpoint(encoding.encoder))
    with torch.no_grad():
        standard = torch.tensor((window - window.mean()) / window.std())[None]
        layers = original(standard, output_hidden_states=True).hidden_states
    ours = torch.tensor(encoder.frames(window))
    assert torch.cosine_similarity(ours, layers[encoder.encoding.layer][0]).mean() > 0.99


def test_wav2vec2_asks_a_gpu_not_to_round_to_tf32(monkeypatch):
    session = Mock()
    session.return_value.get_providers.return_value = ["CUDAExecutionProvider"]
    monkeypatch.setattr("onnxruntime.InferenceSession", session)
    AudioEncoder(Path(), AudioEncoding(), "cuda")
    [(_, settings)] = session.call_args.kwargs["providers"]
    assert settings["use_tf32"] == "0"


@pytest.mark.parametrize("extra", [1, 399, 20_000])
def test_pooling_each_window_as_it_fills_equals_pooling_the_whole(encoder, extra):
    size = encoder.encoding.window_samples
    samples = line("proposal")[: size + extra]
    rolling = np.concatenate([encoder.pool(samples[:size]), encoder.pool(samples[size:])])
    assert np.isfinite(rolling).all()
    assert np.array_equal(encoder.pool(samples), rolling)
